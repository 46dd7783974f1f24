"""Paints one moment of a game, cheaply: what lies still is repainted only where it changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, hypot, log

import cv2
import numpy as np

from companion.game.cards import Card
from companion.simulation.art.paint import Pixels, Points, project, resized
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
_CARD_OUTLINE = Pose().corners() * _CARD_ROOM
# Cards are drawn anew only when they come this many times nearer.
_SIZE_STEP = 1.4


@dataclass(frozen=True)
class Flat:
    """A BGRA picture in space: its (4, 3) corners now, and when the shutter opened."""

    picture: Pixels
    corners: Points
    before: Points


@dataclass(frozen=True)
class _Sprite:
    """A flat as the camera sees it. `clear` is how much of what lies behind it shows."""

    flat: Flat
    window: Window
    colours: Pixels
    clear: Pixels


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
        self._packet_picture = lru_cache(maxsize=16)(self._cut_out_packet)
        # What the last frame drew. A hand at rest is drawn the same again.
        self._sprites: dict[tuple[int, bytes, bytes], _Sprite | None] = {}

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
        drawn, self._sprites = self._sprites, {}
        for flat in flats:
            key = id(flat.picture), flat.corners.tobytes(), flat.before.tobytes()
            sprite = self._sprites[key] = drawn[key] if key in drawn else self._sprite(flat)
            if sprite:
                under = picture[sprite.window]
                cv2.add(cv2.multiply(under, sprite.clear, scale=1 / 255), sprite.colours, under)
        return picture

    def _cards(self, carried: Carried, t: float) -> tuple[float, list[Flat]]:
        """A packet is one picture, unless it is being fanned or squared."""
        spot, poses = carried.at(t)
        earlier, _ = carried.at(t - self._conditions.shutter_s)
        pixels = self._pinhole.pixels(spot.place(Pose().corners(1)))
        (a, b), (c, d) = (pixels[[1, 3]] - pixels[0]).tolist()
        face_shows = a * d > b * c
        length_px = round(_SIZE_STEP ** ceil(log(max(hypot(a, b), hypot(c, d), 40), _SIZE_STEP)))
        cards = carried.cards if face_shows else (None,) * len(poses)
        layers = list(zip(cards, poses, strict=True))[:: 1 if face_shows else -1]
        if carried.poses[0] == carried.poses[1]:
            parts = [self._packet_picture(tuple(layers), length_px)]
        else:
            parts = [(self._card_picture(card, length_px), _outline(at)) for card, at in layers]
        return spot.height, [Flat(each, spot.place(at), earlier.place(at)) for each, at in parts]

    def _cut_out_packet(
        self, layers: tuple[tuple[Card | None, Pose], ...], length_px: int
    ) -> tuple[Pixels, Points]:
        """Its picture, and the picture's corners in the packet."""
        outlines = [_outline(pose) for _, pose in layers]
        low, high = np.vstack(outlines).min(axis=0), np.vstack(outlines).max(axis=0)
        width, height = ((high - low) * length_px).round().astype(int).tolist()
        picture = np.zeros((height, width, 4), np.uint8)
        for (card, _), outline in zip(layers, outlines, strict=True):
            whole = slice(0, height), slice(0, width)
            layer = _warped(self._card_picture(card, length_px), (outline - low) * length_px, whole)
            picture = cv2.add(
                cv2.multiply(picture, 255 - layer[..., [3] * 4], scale=1 / 255), layer
            )
        return picture, np.array([low, (high[0], low[1]), high, (low[0], high[1])])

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
            self._stamp(sharp, flat.picture, fallen, self._conditions.shadow)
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

    def _stamp(self, shadow: Pixels, thing: Pixels, corners: Points, depth: float) -> None:
        if self._pinhole.depths(corners).min() > 0:
            pixels = self._pinhole.pixels(corners) / _SHADOW_SHRINK
            window = _window(pixels, 1, shadow)
            if shadow[window].size:
                cast = cv2.convertScaleAbs(_warped(thing, pixels, window)[..., 3], alpha=depth)
                np.maximum(shadow[window], cast, out=shadow[window])

    def _sprite(self, flat: Flat) -> _Sprite | None:
        pixels = self._pinhole.pixels(flat.corners)
        smear_x, smear_y = np.abs(pixels - self._pinhole.pixels(flat.before))[:2].mean(axis=0)
        smear = max(1, round(min(smear_x, 99))), max(1, round(min(smear_y, 99)))
        margin_px = max(smear) // 2 + 1
        rows, columns = window = _window(pixels, margin_px, self._setting.table)
        if not self._setting.table[window].size:
            return None
        # A rough picture says how little of the window is worth painting finely.
        small = (
            slice(0, (rows.stop - rows.start) // 8 + 2),
            slice(0, (columns.stop - columns.start) // 8 + 2),
        )
        corner = columns.start, rows.start
        rough = _warped(flat.picture, (pixels - corner) / 8, small)
        x, y, wide, tall = cv2.boundingRect(cv2.extractChannel(rough, 3))
        used = np.array([(x, y), (x + wide, y + tall)]) * 8 + corner
        window = _window(used, margin_px + 8, self._setting.table)
        if not wide or not self._setting.table[window].size:
            return None
        thing = _warped(flat.picture, pixels, window)
        if max(smear) > 1:
            thing = cv2.blur(thing, smear)
        clear = cv2.cvtColor(255 - cv2.extractChannel(thing, 3), cv2.COLOR_GRAY2BGR)
        return _Sprite(flat, window, cv2.cvtColor(thing, cv2.COLOR_BGRA2BGR), clear)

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
    return np.dstack([np.asarray(inside * inside * (3 - 2 * inside) * 255, np.uint8)] * 4)


def _outline(pose: Pose) -> Points:
    """The corners of a carried card's picture."""
    return pose.place(_CARD_OUTLINE)


def _warped(picture: Pixels, corners: Points, window: Window) -> Pixels:
    rows, columns = window
    height, width = picture.shape[:2]
    source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    target = (corners - (columns.start, rows.start)).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(source - 0.5, target - 0.5)
    size = columns.stop - columns.start, rows.stop - rows.start
    return cv2.warpPerspective(picture, matrix, size)


def _window(points: Points, margin_px: int, picture: Pixels) -> Window:
    def span(values: list[float], length: int) -> slice:
        start, stop = int(min(values) - margin_px), int(max(values) + margin_px)
        return slice(min(max(start, 0), length), min(max(stop, 0), length))

    xs, ys = points.T.tolist()
    return span(ys, picture.shape[0]), span(xs, picture.shape[1])


def _overlap(one: Window, other: Window) -> bool:
    return all(a.start < b.stop and b.start < a.stop for a, b in zip(one, other, strict=True))
