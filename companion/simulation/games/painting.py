"""Paints one moment of a game, cheaply: what lies still is repainted only where it changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from companion.game.cards import Card
from companion.simulation.art.paint import Pixels, Points, darken, project, resized
from companion.simulation.games.conditions import Conditions
from companion.simulation.games.motion import Arm, Carried, Reach, Shade, Spot
from companion.simulation.games.pinhole import Pinhole
from companion.simulation.scenes.layouts import CARD_WIDTH, Pose, footprint
from companion.simulation.scenes.tables import LaidPile, Setting

Window = tuple[slice, slice]

# Room round a pile for its shadow and the lens's blur.
_MARGIN_PX = 10
# Shadows are soft, so they are painted this many times smaller.
_SHADOW_SHRINK = 8
# In card lengths. An arm is cut off where it comes nearer to the lens than this.
_NEAREST = 1.2
# How far a forearm rises from the wrist towards the elbow, in radians.
_ARM_RISE = 0.12
# A carried card's picture is this much larger than the card, for the shadow along its edge.
_CARD_ROOM = 1.08


@dataclass(frozen=True)
class Flat:
    """A BGRA picture in space: its (4, 3) corners now, and when the shutter opened."""

    picture: Pixels
    corners: Points
    before: Points


class StillLayer:
    """The table and the piles that lie on it."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._picture = cv2.GaussianBlur(setting.table, (0, 0), setting.lens.blur_px)
        self._windows: dict[LaidPile, Window] = {}

    def showing(self, piles: Sequence[LaidPile]) -> Pixels:
        """The piles are in order, from the bottom up. Callers must not paint on the result."""
        before = self._windows
        self._windows = {pile: before.get(pile) or self._window(pile) for pile in piles}
        for pile, window in (before | self._windows).items():
            if (pile in before) != (pile in self._windows):
                self._repaint(window)
        return self._picture

    def _window(self, pile: LaidPile) -> Window:
        points = project(self._setting.view, footprint(pile.poses))
        return _window(points, _MARGIN_PX, self._picture)

    def _repaint(self, window: Window) -> None:
        if not self._picture[window].size:
            return
        setting, (rows, columns) = self._setting, window
        left, top = max(columns.start - _MARGIN_PX, 0), max(rows.start - _MARGIN_PX, 0)
        table = setting.table[top : rows.stop + _MARGIN_PX, left : columns.stop + _MARGIN_PX]
        view = np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)]) @ setting.view
        near = [pile for pile, other in self._windows.items() if _overlap(window, other)]
        canvas = replace(setting, table=table, view=view).set_out(near)
        patch = cv2.GaussianBlur(canvas.picture, (0, 0), setting.lens.blur_px)
        self._picture[window] = patch[
            rows.start - top : rows.stop - top, columns.start - left : columns.stop - left
        ]


class Painter:
    """Paints an evenly lit picture: the still layer, the shadows on it, and whatever moves."""

    def __init__(self, setting: Setting, conditions: Conditions) -> None:
        self._setting, self._conditions = setting, conditions
        self._still = StillLayer(setting)
        self._pinhole = Pinhole(setting.view, setting.table.shape[1::-1])
        self._card_picture = lru_cache(maxsize=128)(self._cut_out_card)

    def paint(
        self,
        t: float,
        lying: Sequence[LaidPile],
        carried: Iterable[Carried],
        arms: Iterable[Arm | Reach],
        shades: Iterable[Shade],
    ) -> Pixels:
        picture = self._still.showing(lying).copy()
        things = [*(self._cards(each, t) for each in carried), *(self._arm(a, t) for a in arms)]
        # Seen from above, whatever is higher is in front.
        flats = [flat for _, thing in sorted(things, key=lambda each: each[0]) for flat in thing]
        self._cast_shadows(picture, flats, [*(shade.at(t) for shade in shades), *self._looming(t)])
        for flat in flats:
            self._draw(picture, flat)
        return picture

    def _cards(self, carried: Carried, t: float) -> tuple[float, list[Flat]]:
        spot, poses = carried.at(t)
        earlier, _ = carried.at(t - self._conditions.shutter_s)
        outlines = [Pose().corners() * _CARD_ROOM for _ in poses]
        outlines = [pose.place(outline) for pose, outline in zip(poses, outlines, strict=True)]
        pixels = self._pinhole.pixels(spot.place(outlines[0]))
        (a, b), (c, d) = pixels[1] - pixels[0], pixels[3] - pixels[0]
        face_shows = a * d > b * c
        length_px = round(
            1.25
            ** np.ceil(np.log(max(np.hypot(a, b) / CARD_WIDTH, np.hypot(c, d), 40)) / np.log(1.25))
        )
        flats = [
            Flat(
                self._card_picture(card if face_shows else None, length_px),
                spot.place(outline),
                earlier.place(outline),
            )
            for card, outline in zip(carried.cards, outlines, strict=True)
        ]
        return spot.height, flats if face_shows else flats[::-1]

    def _arm(self, arm: Arm | Reach, t: float) -> tuple[float, list[Flat]]:
        palm = arm.palm(t)
        if palm is None:
            return 0.0, []
        corners = self._arm_corners(palm, arm.hand.outline)
        before = self._arm_corners(
            arm.palm(t - self._conditions.shutter_s) or palm, arm.hand.outline
        )
        depths = self._pinhole.depths(corners)
        fingers, elbow = depths[:2].min(), depths[2:].min()
        if fingers <= 1.5 * _NEAREST:
            return 0.0, []
        picture = arm.hand.cut_out
        if elbow < _NEAREST:
            kept = (fingers - _NEAREST) / (fingers - elbow)
            picture = picture[: round(len(picture) * kept)]
            for each in (corners, before):
                each[2:] = each[1::-1] + (each[2:] - each[1::-1]) * kept
        return palm.height, [Flat(picture, corners, before)]

    def _arm_corners(self, palm: Spot, outline: Points) -> Points:
        """An arm is round, so its picture is rolled part of the way towards a low camera."""
        palm = palm._replace(pitch=palm.pitch - _ARM_RISE)
        sight = self._pinhole.eye - (palm.x, palm.y, palm.height)
        return palm._replace(roll=-0.6 * np.arctan2(sight @ palm.axes[0], sight[2])).place(outline)

    def _looming(self, t: float) -> Iterator[Shade]:
        conditions = self._conditions
        for n, y in ((10, 2.5), (20, -2.5)) if conditions.looming else ():
            x, lean = conditions.wave(n, t, 13) * 5, conditions.wave(n + 1, t, 5) * 2
            yield Shade(Pose(x, y + lean), t, t, conditions.looming)

    def _cast_shadows(self, picture: Pixels, flats: list[Flat], shades: list[Shade]) -> None:
        height, width = picture.shape[:2]
        sharp = np.zeros((-(-height // _SHADOW_SHRINK), -(-width // _SHADOW_SHRINK)), np.uint8)
        soft = sharp.copy()
        for flat in flats:
            fallen = flat.corners * (1, 1, 0)
            fallen[:, :2] += flat.corners[:, 2:].clip(0) * self._conditions.lamp_slant
            self._stamp(sharp, flat.picture[::4, ::4, 3], fallen, self._conditions.shadow)
        for shade in shades:
            if shade.depth > 0:
                corners = Spot.of(shade.place).place(Pose(0, 0.2).corners(0.8) * 4.5)
                self._stamp(soft, _head_shadow(), corners, shade.depth)
        shadow = cv2.add(cv2.GaussianBlur(sharp, (0, 0), width / 1280), soft)
        x, y, wide, tall = cv2.boundingRect(shadow)
        if wide:
            light = cv2.cvtColor(255 - shadow[y : y + tall, x : x + wide], cv2.COLOR_GRAY2BGR)
            light = cv2.resize(light, None, fx=_SHADOW_SHRINK, fy=_SHADOW_SHRINK)
            under = picture[y * _SHADOW_SHRINK :, x * _SHADOW_SHRINK :][
                : len(light), : light.shape[1]
            ]
            cv2.multiply(under, light[: len(under), : under.shape[1]], under, 1 / 255)

    def _stamp(self, shadow: Pixels, mask: Pixels, corners: Points, depth: float) -> None:
        if self._pinhole.depths(corners).min() > 0:
            pixels = self._pinhole.pixels(corners) / _SHADOW_SHRINK
            window = _window(pixels, 1, shadow)
            if shadow[window].size:
                cast = cv2.convertScaleAbs(_warped(mask, pixels, window), alpha=depth)
                np.maximum(shadow[window], cast, out=shadow[window])

    def _draw(self, picture: Pixels, flat: Flat) -> None:
        pixels = self._pinhole.pixels(flat.corners)
        smear_x, smear_y = np.abs(pixels - self._pinhole.pixels(flat.before))[:2].mean(axis=0)
        smear = max(1, round(min(smear_x, 99))), max(1, round(min(smear_y, 99)))
        window = _window(pixels, max(smear) // 2 + 1, picture)
        under = picture[window]
        if not under.size:
            return
        thing = _warped(flat.picture, pixels, window)
        x, y, wide, tall = cv2.boundingRect(cv2.extractChannel(thing, 3))
        if not wide:
            return
        used = _window(np.array([(x, y), (x + wide, y + tall)]), max(smear) // 2 + 1, under)
        thing, under = thing[used], under[used]
        if max(smear) > 1:
            thing = cv2.blur(thing, smear)
        darken(under, cv2.extractChannel(thing, 3), 1)
        cv2.add(under, cv2.cvtColor(thing, cv2.COLOR_BGRA2BGR), under)

    def _cut_out_card(self, card: Card | None, length_px: int) -> Pixels:
        """A card, or the back, laid once on black and once on white: they differ by its alpha."""
        fine_px = length_px * 1.5
        width, height = round(fine_px * CARD_WIDTH * _CARD_ROOM), round(fine_px * _CARD_ROOM)
        view = np.array([(fine_px, 0, width / 2), (0, fine_px, height / 2), (0, 0, 1)])
        pile = LaidPile((Pose(),), (card,) if card else ())
        black, white = (
            replace(self._setting, table=np.full((height, width, 3), grey, np.uint8), view=view)
            .set_out([pile])
            .picture
            for grey in (0, 255)
        )
        cut_out = np.dstack([black, 255 - cv2.subtract(white, black)[..., 1]])
        return resized(cut_out, width / 1.5, height / 1.5)


@lru_cache(maxsize=1)
def _head_shadow() -> Pixels:
    y, x = np.ogrid[-1:1:48j, -1:1:48j]
    inside = ((1 - np.hypot(x, y)) * 2.2).clip(0, 1)
    return np.asarray(inside * inside * (3 - 2 * inside) * 255, np.uint8)


def _warped(picture: Pixels, corners: Points, window: Window) -> Pixels:
    rows, columns = window
    height, width = picture.shape[:2]
    source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    target = (corners - (columns.start, rows.start)).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(source - 0.5, target - 0.5)
    size = columns.stop - columns.start, rows.stop - rows.start
    return cv2.warpPerspective(picture, matrix, size)


def _window(points: Points, margin_px: int, picture: Pixels) -> Window:
    size = picture.shape[1::-1]
    left, top = (points.min(axis=0) - margin_px).clip(0, size).astype(int).tolist()
    right, bottom = (points.max(axis=0) + margin_px).clip(0, size).astype(int).tolist()
    return slice(top, bottom), slice(left, right)


def _overlap(one: Window, other: Window) -> bool:
    return all(a.start < b.stop and b.start < a.stop for a, b in zip(one, other, strict=True))
