"""Follows a table through a stream of frames, and from one scene to the next."""

import math
from dataclasses import replace

import numpy as np

from companion.game.table import Affine, TableView
from companion.vision.models.detections import Picture, Vector
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.table_reader import TableReader
from companion.vision.tracking.cells import Grid
from companion.vision.tracking.looking import Looker
from companion.vision.tracking.memory import Memory
from companion.vision.tracking.scene import Scene
from companion.vision.tracking.steadying import bump, cells_moved
from companion.vision.tracking.thumbnail import Thumbnail

# A frame this soon after the last is answered as that was, unless a look is waiting for it.
_LEAST_STEP_S = 0.045
# No card can be read in a frame whose brightest parts are under this grey level.
_BLACK_LEVEL = 28
# A camera that has moved further than this many cells needs a new scene.
_MOST_DRIFT_CELLS = 1.5
# While the scene is upset, a bump is looked for this often, and a new scene read this often.
_BUMP_EVERY_S = 0.15
_AFRESH_EVERY_S = 0.6
# A new scene is believed if it shows this share of as many piles as the old, or lasts this long.
# Otherwise it is a sleeve before the lens, or a lens out of focus.
_PILES_KEPT = 0.5
_UPSET_S = 5.0
# When this many piles have been gathered into that many, the next deal may be of another deck.
_DEALT_PILES, _GATHERED_PILES = 10, 2
# `covered` has a point for every second cell each way.
_COVERED_STEP_CELLS = 2


class Tracker:
    def __init__(self, recogniser: Recogniser, deck: KnownDeck | None = None) -> None:
        self._recogniser, self._deck = recogniser, deck or KnownDeck()
        self._letters, self._dealt = self._deck.letters, False
        self._start((1, 1))

    def _start(self, size_wh: tuple[int, int]) -> None:
        self._grid = Grid(size_wh)
        self._memory = Memory(self._grid)
        self._looker = Looker(TableReader(self._recogniser, self._deck), self._memory)
        self._scene: Scene | None = None
        self._last: TableView | None = None
        self._drift = np.eye(3)
        self._calm: Thumbnail | None = None
        self._calm_at = self._bump_at = self._afresh_at = -math.inf

    def observe(self, frame: Picture, at: float) -> TableView:
        """Give it every frame, in order. A frame of a new size starts afresh."""
        if (size_wh := (frame.shape[1], frame.shape[0])) != self._grid.size_wh:
            self._start(size_wh)
        last = self._last
        if last and at - last.at < _LEAST_STEP_S and not self._looker.is_in_a_hurry():
            held = tuple(replace(fan, seen=False) for fan in last.held)
            return replace(last, at=at, held=held)
        self._last = self._follow(frame, at)
        return self._last

    def _follow(self, frame: Picture, at: float) -> TableView:
        self._looker.wait_until(at)
        if _is_black(frame):
            self._calm_at = at
            return self._blind_view(at)
        if (scene := self._scene) is None:
            return self._view(self._begin(frame, at, np.eye(3), 0), at)
        scene.glance(frame)
        if new := self._next_scene(scene, frame, at):
            return self._view(new, at)
        if not scene.lost:
            scene.follow(frame, at)
        scene.look_for_held(frame, at)
        return self._blind_view(at) if scene.lost else self._view(scene, at)

    def _next_scene(self, scene: Scene, frame: Picture, at: float) -> Scene | None:
        crept = scene.steadier.movement
        least = _PILES_KEPT * len(self._memory.tracks)
        if at - self._calm_at > _UPSET_S:
            # With neither the table nor any card in sight, the lens is still covered.
            least = int(scene.lost and not scene.shows_the_table)
        if not scene.upset:
            self._calm, self._calm_at = scene.thumbnail, at
        afresh = at - self._afresh_at >= _AFRESH_EVERY_S and not self._looker.held.piles(at)
        if not scene.upset or self._calm is None:
            drifted = cells_moved(crept, self._grid) > _MOST_DRIFT_CELLS
            return self._begin(frame, at, crept, least) if drifted and afresh else None
        if at - self._bump_at < _BUMP_EVERY_S or not scene.at_rest or not afresh:
            return None
        self._bump_at = at
        movement = bump(self._calm, scene.thumbnail, self._grid)
        if movement is None or cells_moved(movement, self._grid) < 1 / 4:
            # It may pass by itself, as a blur or a sleeve does.
            waited = at - self._calm_at >= _AFRESH_EVERY_S / 2
            return self._begin(frame, at, crept, least) if waited else None
        return self._begin(frame, at, crept @ movement, least)

    def _begin(self, frame: Picture, at: float, movement: Vector, least: float) -> Scene | None:
        self._afresh_at = at
        found = self._looker.read_afresh(frame, movement, least)
        if found is None:
            return None
        self._drift = movement @ self._drift
        if len(found) < _PILES_KEPT * len(self._memory.tracks):
            self._memory.tracks = []
        self._memory.shift(movement, self._grid)
        self._scene = Scene(frame, at, found, self._memory, self._looker)
        self._calm, self._calm_at = self._scene.thumbnail, at
        return self._scene

    def _view(self, scene: Scene | None, at: float) -> TableView:
        assert scene
        self._follow_deck()
        plane = self._looker.reader.plane
        return TableView(
            at,
            self._grid.size_wh,
            self._memory.piles(),
            self._grid.points(scene.ground.covered & ~scene.room, _COVERED_STEP_CELLS),
            self._affine(),
            plane.homography if plane else None,
            self._looker.held.piles(at),
        )

    def _blind_view(self, at: float) -> TableView:
        """Everything is covered. With a fan held before the lens, the camera is still of use."""
        self._memory.lose_sight()
        plane, held = self._looker.reader.plane, self._looker.held.piles(at)
        return TableView(
            at,
            self._grid.size_wh,
            self._memory.piles(),
            covered=self._grid.points(~self._grid.nowhere(), _COVERED_STEP_CELLS),
            drift=self._affine(),
            plane=plane.homography if plane else None,
            held=held,
            blind=not held,
        )

    def _follow_deck(self) -> None:
        piles = len(self._memory.tracks)
        if self._dealt and piles <= _GATHERED_PILES:
            self._deck.forget()
        self._dealt = piles >= _DEALT_PILES or (self._dealt and piles > _GATHERED_PILES)
        if self._letters != self._deck.letters:
            self._letters = self._deck.letters
            self._memory.doubt_letters()

    def _affine(self) -> Affine:
        a, b, c, d, e, f = self._drift[:2].ravel().tolist()
        return a, b, c, d, e, f


def _is_black(frame: Picture) -> bool:
    return bool((frame[::24, ::24, 1] > _BLACK_LEVEL).mean() < 0.005)
