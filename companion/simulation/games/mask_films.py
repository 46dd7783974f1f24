"""Moments of played games, and what each pixel is. They teach the mask bodies and perspective."""

from collections.abc import Iterator
from dataclasses import replace
from math import tau

import cv2
import numpy as np

from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Rng, log_uniform, pick, resized
from companion.simulation.art.patterns import draw_sleeve
from companion.simulation.games.conditions import Conditions
from companion.simulation.games.director import BEFORE_THE_FILM, Manner
from companion.simulation.games.endings import DEMO_PLAYERS, Ending, busy_game, endgame
from companion.simulation.games.motion import Lying
from companion.simulation.games.script import ScriptedGame
from companion.simulation.scenes.cameras import Viewpoint, table_in_a_room
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.clutter import put_look_alike
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.mask_scenes import TABLE, MaskScene, any_cloth, shot
from companion.simulation.scenes.optics import Light
from companion.simulation.scenes.tables import Setting

_FILM_WH = (800, 450)
_MOMENTS = 16
# A frame is shrunk to a height of one scene, or of up to this many.
_TALLEST = 1.4
_VIEWPOINTS = (*Viewpoint, Viewpoint.ABOVE, Viewpoint.AT_70, Viewpoint.LAPTOP)
_BUSY_SHARE, _BUSY_S = 0.35, 12.0
_DEALT_SHARE = 0.25
_SLEEVED_SHARE = 0.25
# So often, what lay there a moment ago has been taken for the table.
_STALE_SHARE = 0.1


def mask_films(art: Art, rng: Rng, side_px: int) -> Iterator[MaskScene]:
    """Without end: a square from each half of a frame, some frames of each game."""
    while True:
        game = _any_game(art, rng)
        size = np.multiply(_FILM_WH, side_px * log_uniform(rng, 1, _TALLEST) / _FILM_WH[1])
        width, height = size.round().astype(int).tolist()
        empty = ScriptedGame(game.setting, game.players, game.teams, game.conditions)
        bare = before = resized(empty.frame(0), width, height)
        covered = np.zeros((height, width), np.uint8)
        for t in np.sort(rng.uniform(0, game.duration_s, _MOMENTS)).tolist():
            picture, labels = resized(game.frame(t), width, height), game.mask(t, (width, height))
            for half in (0, 1):
                inset = int(rng.integers(1 + (width - side_px) // 2))
                x, y = (inset, width - side_px - inset)[half], rng.integers(1 + height - side_px)
                part = np.s_[y : y + side_px, x : x + side_px]
                remembered = before if rng.random() < _STALE_SHARE else bare
                unseen = covered[part] * (rng.random() < 0.6)
                yield shot(picture[part], remembered[part], labels[part], unseen, rng)
            before = picture
            covered = cv2.dilate((labels != TABLE).astype(np.uint8), np.ones((7, 7)))


def _any_game(art: Art, rng: Rng) -> ScriptedGame:
    setting, seed = _any_setting(art, rng), int(rng.integers(2**31))
    conditions = replace(Conditions.harsh(rng).lifelike(False), cloth=None, opening=None)
    if rng.random() < _BUSY_SHARE:
        game = busy_game(_BUSY_S, seed, setting, conditions, art.hands)
    else:
        ending, manner = pick(rng, list(Ending)), pick(rng, (Manner.UNTIDY, Manner.CROWDED))
        players = DEMO_PLAYERS[: rng.integers(2, 5)]
        game = endgame(ending, players, False, seed, setting, conditions, art.hands, manner)
    if rng.random() < _DEALT_SHARE:
        dealt = (setting.face_down(place, rng) for side in game.places for place in side)
        middle = [each for each in game.lying if len(each.pile.cards) == 1]
        game.lying = [*(Lying(pile, BEFORE_THE_FILM) for pile in dealt), *middle]
    return game


def _any_setting(art: Art, rng: Rng) -> Setting:
    setting = Setting.any(art, rng, _FILM_WH, pick(rng, _VIEWPOINTS))
    back = draw_sleeve(rng) if rng.random() < _SLEEVED_SHARE else setting.back
    table, light = _any_table(art, setting, rng), Light.any(rng, 0.2)
    return replace(setting, deck=art.any_deck(rng), back=back, table=table, light=light)


def _any_table(art: Art, setting: Setting, rng: Rng) -> Pixels:
    cloth = any_cloth(art, rng, _FILM_WH, _FILM_WH[0] / 14, patterned_share=0.5)
    canvas = Canvas(table_in_a_room(cloth, setting.view, setting.viewpoint, rng), setting.view)
    for x, y, angle in rng.uniform((-4, -2.6, 0), (4, 2.6, tau), (pick(rng, (0, 0, 2, 4)), 3)):
        put_look_alike(canvas, art, rng, Pose(x, y, angle))
    return canvas.picture
