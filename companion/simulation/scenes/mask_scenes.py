"""Tables with arms over them, and what each pixel is: what the mask learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import cos, pi, radians

import cv2
import numpy as np

from companion.simulation.art.library import Art
from companion.simulation.art.paint import (
    Pixels,
    Points,
    Rng,
    darken,
    log_uniform,
    pick,
    polygon,
    project,
    smooth_noise,
)
from companion.simulation.art.patterns import draw_cloth
from companion.simulation.art.photos import BoxedPhoto
from companion.simulation.scenes.canvas import Canvas, overhead_view
from companion.simulation.scenes.clutter import (
    any_table,
    drop_blocks,
    drop_clutter,
    print_mat,
    put_look_alike,
)
from companion.simulation.scenes.cut_outs import CutOut, arm, face_down_pile, face_up_pile, mitten
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.optics import Lens
from companion.simulation.scenes.rooms import slanting, with_a_room
from companion.simulation.scenes.tiles import any_light

TABLE, HAND, BACK, FACE = range(4)
UNLABELLED = 255

_SCENES_ON_A_TABLE = 4
_PILES_OF_A_DECK = 6
# So many tables are seen from low down, with the room beyond.
_ROOM_SHARE = 0.25
_CLOSE_UP_SHARE = 0.16
_PHOTO_SHARE = 0.22
_LOW_SHARE = 0.45
_DEALT_SHARE = 0.4
_EMPTY_SHARE = 0.15
# So many arms are near the lens, where a card has one of these lengths.
_AT_THE_LENS_SHARE, _AT_THE_LENS_PX = 0.22, (75, 140)
# Cloths that could pass for a hand, a sleeve or a card.
_AWKWARD_CLOTHS = (
    *((150, 180, 225), (115, 150, 200), (75, 105, 150), (180, 205, 225)),
    *((grey,) * 3 for grey in (18, 30, 70, 140, 190, 235)),
)
_AWKWARD_SHARE = 0.38
# Of the others, so many have a pattern that is as regular as a deal. Seen from low down, it is
# harder to tell from piles and sleeves, so more have it in a room.
_PATTERNED_SHARE, _PATTERNED_IN_A_ROOM = 0.3, 0.6
# So many arms are nearly the colour of the table.
_CAMOUFLAGED_SHARE = 0.2
# The bare table is unknown when a film begins, and is sometimes remembered wrongly.
_UNKNOWN_SHARE = 0.33
_STALE_SHARE = 0.2
_MISTAKEN_SHARE = 0.06


@dataclass(frozen=True)
class MaskScene:
    """`bare` is BGRA: the table as it was last seen bare, and transparent where it never was."""

    picture: Pixels
    bare: Pixels
    labels: Pixels


@dataclass(frozen=True)
class Props:
    """What is pasted into the scenes. Drawing these takes far longer than a scene does."""

    faces: list[CutOut]
    backs: list[CutOut]
    arms: list[CutOut]

    @classmethod
    def draw(cls, art: Art, rng: Rng, count: int) -> "Props":
        decks = (art.any_deck(rng) for _ in range(1 + count // _PILES_OF_A_DECK))
        return cls(
            [face_up_pile(art, deck, rng) for deck in decks for _ in range(_PILES_OF_A_DECK)],
            [face_down_pile(art, rng) for _ in range(count)],
            [arm(art, rng) if n % 5 else mitten(art, rng) for n in range(1, 2 + count // 2)],
        )


def mask_scenes(
    art: Art,
    props: Props,
    photos: Sequence[BoxedPhoto],
    rng: Rng,
    side_px: int,
    card_px: tuple[float, float],
) -> Iterator[MaskScene]:
    """Without end. Most have cards as long as some length in the range, and a few are close-ups."""
    while True:
        if rng.random() < _ROOM_SHARE:
            yield from _scenes_in_a_room(art, props, rng, side_px, log_uniform(rng, *card_px))
            continue
        is_close = rng.random() < _CLOSE_UP_SHARE
        length_px = card_px[1] * rng.uniform(1, 2.2) if is_close else log_uniform(rng, *card_px)
        tilt = radians(rng.uniform(45, 74) if rng.random() < _LOW_SHARE else rng.uniform(0, 35))
        view = _view(side_px, length_px, tilt)
        is_real = photos and rng.random() < _PHOTO_SHARE
        table = None
        if not is_real:
            table = _laid_table(
                art, rng, any_cloth(art, rng, (side_px, side_px), length_px), view, length_px
            )
        for _ in range(_SCENES_ON_A_TABLE):
            under = table or pick(rng, photos).piece(rng, side_px, length_px * rng.uniform(1, 1.5))
            yield _Painter(under, view, props, rng, length_px).scene()


def _scenes_in_a_room(
    art: Art, props: Props, rng: Rng, side_px: int, card_px: float
) -> Iterator[MaskScene]:
    tilt, shear = radians(rng.uniform(45, 74)), rng.normal(0, 0.7)
    lean = np.array([(1, shear, -shear * side_px / 2), (0, 1, 0), (0, 0, 1)])
    view = lean @ _view(side_px, card_px, tilt)
    cloth = any_cloth(art, rng, (side_px, side_px), card_px, _PATTERNED_IN_A_ROOM)
    picture, top = with_a_room(slanting(cloth, tilt, shear, rng), art, shear, rng)
    table = _laid_table(art, rng, picture, view, card_px)
    for _ in range(_SCENES_ON_A_TABLE):
        yield _Painter(table, view, props, rng, card_px, top).scene()


def _view(side_px: int, card_px: float, tilt: float) -> Points:
    """From far enough for an arm of any length to stay in front of the lens."""
    distance = 2.5 * side_px / card_px / cos(tilt) + 12
    return overhead_view((side_px, side_px), card_px, tilt, distance)


def any_cloth(
    art: Art,
    rng: Rng,
    size: tuple[int, int],
    card_px: float,
    patterned_share: float = _PATTERNED_SHARE,
) -> Pixels:
    cloth = any_table(art, rng, size, photo_share=0.13)
    if rng.random() < _AWKWARD_SHARE:
        colour = np.array(pick(rng, _AWKWARD_CLOTHS)) * rng.uniform(0.93, 1.07, 3)
        grain, grey = log_uniform(rng, 0.01, 0.8), cv2.cvtColor(cloth, cv2.COLOR_BGR2GRAY)
        dye = np.column_stack([colour * grain / (grey.mean() + 1), colour * (1 - grain)])
        cloth = cv2.transform(grey, dye)
    elif rng.random() < patterned_share:
        cloth = draw_cloth(rng, size, card_px * log_uniform(rng, 0.25, 1.6))
    return cloth


def _laid_table(art: Art, rng: Rng, cloth: Pixels, view: Points, card_px: float) -> BoxedPhoto:
    """With all that is neither a card nor a hand."""
    canvas, reach = Canvas(cloth, view), len(cloth) / card_px / 2

    def anywhere() -> Pose:
        return Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi))

    if rng.random() < 0.15:
        print_mat(canvas, rng, anywhere(), int(rng.integers(1, 6)))
    if rng.random() < 0.08:
        drop_blocks(canvas, art, rng, card_px)
    for _ in range(pick(rng, (0, 0, 0, 1, 2, 4))):
        drop_clutter(canvas, art, rng, card_px)
    for _ in range(pick(rng, (0, 0, 0, 1, 2))):
        put_look_alike(canvas, art, rng, anywhere())
    return BoxedPhoto(canvas.picture, np.zeros(cloth.shape[:2], np.uint8))


class _Painter:
    """Piles lie only where the mask `top` is set, if there is one."""

    def __init__(
        self,
        table: BoxedPhoto,
        view: Points,
        props: Props,
        rng: Rng,
        card_px: float,
        top: Pixels | None = None,
    ) -> None:
        self._top = top
        self._table, self._view, self._props, self._rng = table, view, props, rng
        self._card_px, self._size = card_px, table.cards.shape[::-1]
        self._picture = table.picture.copy()
        self._labels = np.where(table.cards > 200, FACE, UNLABELLED * (table.cards > 0)).astype(
            np.uint8
        )

    def scene(self) -> MaskScene:
        rng, props = self._rng, self._props
        for _ in range(pick(rng, (0, 0, 0, 1, 2))):
            self._shade(self._seen(pick(rng, props.arms), self._anywhere(), 1.3), 0.5)
        is_dealt = not self._labels.any() and rng.random() < _DEALT_SHARE
        back, down_share = pick(rng, props.backs), pick(rng, (0, 0.3, 0.5, 0.7, 1))
        down_share = pick(rng, (down_share, 0.85, 1)) if is_dealt else down_share
        for place in filter(self._is_on_top, self._in_rows() if is_dealt else self._scattered()):
            back = back if is_dealt or rng.random() < 0.6 else pick(rng, props.backs)
            is_down = rng.random() < down_share
            pile = self._seen(back if is_down else pick(rng, props.faces), place)
            self._paste(pile, BACK if is_down else FACE, height=0.02)
        for _ in range(pick(rng, (0, 0, 1, 1, 1, 2, 3))):
            self._reach_in()
        return shot(self._picture, self._remembered(), self._labels, self._never_seen(), rng)

    def _scattered(self) -> list[Pose]:
        room = (self._size[0] / self._card_px) ** 2 * (not self._labels.any())
        piles = min(12, round(self._rng.uniform(0, 0.25) * room + self._rng.uniform(0, 2)))
        return [self._anywhere() for _ in range(piles * (self._rng.random() > _EMPTY_SHARE))]

    def _in_rows(self) -> list[Pose]:
        """As regular as a cloth's pattern."""
        rng, steps = self._rng, self._rng.uniform((1.05, 1.25), (1.9, 2.2))
        rows = Pose.at(rng.normal(0, 0.7, 2), pick(rng, (0, pi / 2, rng.uniform(0, pi))))
        counts = np.array([rng.integers(2, 7), rng.integers(2, 5)])
        places = (np.argwhere(rng.random(counts) < 0.85) - (counts - 1) / 2) * steps
        poses = (
            Pose.at(at + rng.normal(0, 0.06, 2), rng.normal(0, 0.1)).then(rows) for at in places
        )
        return [pose for pose in poses if self._shows(pose)]

    def _shows(self, pose: Pose) -> bool:
        [pixel] = project(self._view, [(pose.x, pose.y)])
        return bool((np.abs(pixel / self._size - 0.5) < 0.55).all())

    def _is_on_top(self, pose: Pose) -> bool:
        [pixel] = project(self._view, [(pose.x, pose.y)])
        x, y = pixel.clip(0, self._size[0] - 1).astype(int)
        return self._top is None or bool(self._top[y, x])

    def _reach_in(self) -> None:
        """An arm, which may hold cards under its thumb or over its fingers."""
        rng, props = self._rng, self._props
        is_near = rng.random() < _AT_THE_LENS_SHARE
        palm, scale = self._anywhere(0.6 if is_near else 1), log_uniform(rng, 0.85, 1.8)
        scale = rng.uniform(*_AT_THE_LENS_PX) / self._card_px if is_near else scale
        things = [(self._seen(pick(rng, props.arms), palm, scale), HAND)]
        if rng.random() < (0.6 if is_near else 0.35):
            fingers = Pose(rng.normal(0, 0.2), -rng.uniform(0.2, 1.2) * scale, rng.normal(0, 0.5))
            piles, label = pick(
                rng, ((props.faces, FACE),) * (1 + 2 * is_near) + ((props.backs, BACK),)
            )
            held = self._seen(pick(rng, piles), fingers.then(palm), scale)
            things.insert(int(rng.integers(2)), (held, label))
        streak = rng.integers(1, 2 + int(self._card_px * pick(rng, (0, 0, 0.1, 0.3))), 2).tolist()
        for thing, label in things:
            self._paste(cv2.blur(thing, streak), label, height=rng.uniform(0.03, 0.5))

    def _anywhere(self, spread: float = 1.0) -> Pose:
        pixel = (self._rng.uniform(-0.5, 0.5, 2) * spread + 0.5) * self._size
        [place] = project(np.linalg.inv(self._view), [pixel])
        return Pose.at(place, self._rng.uniform(0, 2 * pi))

    def _seen(self, cut_out: CutOut, pose: Pose, scale: float = 1.0) -> Pixels:
        return cut_out.seen(self._view, pose, self._size, scale)

    def _shade(self, thing: Pixels, height: float) -> None:
        rng, reach = self._rng, height * self._card_px
        shift = np.column_stack([np.eye(2), rng.normal(0, reach, 2)])
        soft = 1 + int(reach * pick(rng, (0.1, 0.5, 1, 1.5)))
        shadow = cv2.blur(cv2.warpAffine(thing[..., 3], shift, self._size), (soft, soft))
        darken(self._picture, shadow, rng.uniform(0.05, 0.6))

    def _paste(self, thing: Pixels, label: int, height: float) -> None:
        rng = self._rng
        self._shade(thing, height)
        tint = rng.uniform(0.75, 1.1) * rng.normal(1, 0.06 if label == HAND else 0.015, 3)
        alpha = thing[..., 3]
        if label == HAND and rng.random() < _CAMOUFLAGED_SHARE:
            own, under = (np.add(cv2.mean(each, alpha)[:3], 1) for each in (thing, self._picture))
            tint = under / own * pick(rng, (0.8, 1.25, 1.4)) * rng.normal(1, 0.08, 3)
        colours = cv2.transform(thing, np.eye(3, 4) * tint[:, None])
        darken(self._picture, alpha, 1.0)
        cv2.add(self._picture, colours, self._picture)
        self._labels[alpha > 127] = label

    def _remembered(self) -> Pixels:
        """The bare table, perhaps with things that have gone or that were mistaken for it."""
        rng, props = self._rng, self._props
        if rng.random() < _MISTAKEN_SHARE:
            return self._picture
        then = _Painter(self._table, self._view, props, rng, self._card_px)
        while rng.random() < _STALE_SHARE:
            thing = pick(rng, pick(rng, (props.faces, props.backs, props.arms)))
            then._paste(then._seen(thing, then._anywhere()), TABLE, height=0.1)
        if rng.random() < 0.3:
            then._shade(then._seen(pick(rng, props.arms), then._anywhere(), 1.3), 0.5)
        return then._picture

    def _never_seen(self) -> Pixels:
        """Under a photo's own cards, and under what lay there until just now."""
        rng, unseen = self._rng, self._table.cards.copy()
        for _ in range(pick(rng, (0, 1, 3, 6))):
            polygon(unseen, project(self._view, self._anywhere().corners(1.0)), (255,))
        if rng.random() < 0.4:
            unseen |= self._seen(pick(rng, self._props.arms), self._anywhere(), 1.3)[..., 3]
        return unseen


def shot(picture: Pixels, bare: Pixels, labels: Pixels, unseen: Pixels, rng: Rng) -> MaskScene:
    """In any light and through any lens. The table was never seen bare where `unseen` is set."""
    # A camera makes up for most of a dim light.
    light = any_light(rng)
    exposure = (0.85 / float(light.gain.max(axis=2).mean())) ** rng.uniform(0.3, 1)
    light = replace(light, gain=light.gain * exposure)
    lens = Lens.any(rng, 14)
    lens = replace(lens, noise=lens.noise / 2, jpeg_quality=None)
    picture = lens.shoot(light.on(picture), rng)
    if rng.random() < _UNKNOWN_SHARE:
        return MaskScene(picture, np.zeros((*labels.shape, 4), np.uint8), labels)
    known = np.where(unseen, 0, 255).astype(np.uint8)
    # Some things have lain there since the film began.
    for label in (HAND, BACK, FACE):
        if rng.random() < 0.3:
            known[cv2.dilate((labels == label).view(np.uint8), np.ones((7, 7))) > 0] = 0
    bare = _as_long_ago(lens.shoot(light.on(bare), rng), rng)
    return MaskScene(picture, np.dstack([bare, known]), labels)


def _as_long_ago(bare: Pixels, rng: Rng) -> Pixels:
    """In other light, and a little out of place."""
    size = bare.shape[1], bare.shape[0]
    drift = 1 + smooth_noise(rng, size, (3, 3)) * pick(rng, (0.01, 0.04, 0.12))
    lit = cv2.multiply(bare, cv2.merge([drift] * 3), dtype=cv2.CV_8U)
    lit = cv2.transform(lit, np.diag(rng.normal(1, 0.02, 3) * log_uniform(rng, 0.8, 1.25)))
    shift = np.column_stack([np.eye(2), rng.normal(0, pick(rng, (0.2, 0.5, 2.5)), 2)])
    return cv2.warpAffine(lit, shift, size, borderMode=cv2.BORDER_REPLICATE)
