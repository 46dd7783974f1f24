"""Decks of card faces: drawn here, printed from an art folder, or either with new indices."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from companion.game.cards import Card, Suit
from companion.simulation.art.bodies import FACE_WH, draw_body
from companion.simulation.art.lettering import Lettering, pen_lettering
from companion.simulation.art.paint import WHITE, Colour, Pixels, Rng, filled, resized, stamp
from companion.simulation.art.pips import Pips, draw_pips
from companion.simulation.art.stock import load_stock

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of a face."""

_FACE_HEIGHTS_PX = (90, 128, 180, 256, 360, 504)
_STANDARD_INKS: dict[Suit, Colour] = {
    suit: (40, 30, 205) if suit.is_red else (22, 20, 20) for suit in Suit
}


@dataclass(frozen=True)
class Face:
    """One side of a card. `index_box` is its top-left index, repeated in `indices` corners."""

    picture: Pixels
    card: Card | None = None
    index_box: Box = (0, 0, 0, 0)
    indices: int = 0


class Deck(Protocol):
    @property
    def index_box(self) -> Box: ...

    def face(self, card: Card, height_px: float) -> Face:
        """The card, at least this tall where the art allows."""


def _face_height(height_px: float) -> int:
    return next((h for h in _FACE_HEIGHTS_PX if h >= height_px), _FACE_HEIGHTS_PX[-1])


@dataclass(frozen=True)
class PrintedDeck:
    """A deck from an art folder, as its maker drew it."""

    files: dict[Card, Path]
    index_box: Box
    indices: int

    def face(self, card: Card, height_px: float) -> Face:
        picture = load_stock(self.files[card], _face_height(height_px))
        return Face(picture, card, self.index_box, self.indices)


@dataclass(frozen=True)
class BlankCornerDeck:
    """Drawn faces that have no indices yet."""

    seed: int
    index_box: Box = (0, 0, 0, 0)

    def face(self, card: Card, height_px: float) -> Face:
        return Face(_drawn_body(self.seed, card, _face_height(height_px)), card)


@lru_cache(maxsize=1024)
def _drawn_body(seed: int, card: Card, height_px: int) -> Pixels:
    pips = draw_pips(np.random.default_rng(seed))
    rng = np.random.default_rng([seed, *str(card).encode()])
    body = draw_body(card, pips, _STANDARD_INKS[card.suit], rng)
    return resized(body, FACE_WH[0] * height_px / FACE_WH[1], height_px)


@dataclass(frozen=True)
class IndexStyle:
    """How a maker sets the corner index. Lengths are fractions of the card's length."""

    lettering: Lettering
    pips: Pips
    inks: dict[Suit, Colour] = field(default_factory=_STANDARD_INKS.copy)
    rank_height: float = 0.115
    rank_stretch: float = 1.0
    gap: float = 0.015
    pip_height: float = 0.08
    pip_stretch: float = 1.0
    top: float = 0.04
    width: float = 0.09
    left: float = 0.025
    indices: int = 2
    neighbour_height: float = 0.0
    """Of a large pip that crowds the index, as on many court cards. Zero for none."""

    @property
    def height(self) -> float:
        return self.rank_height + self.gap + self.pip_height

    @property
    def is_jumbo(self) -> bool:
        return self.width > 0.125


@dataclass(frozen=True)
class ReprintedDeck:
    """Another deck's pictures under indices in a new style."""

    base: Deck
    style: IndexStyle

    @property
    def index_box(self) -> Box:
        style, per_width = self.style, FACE_WH[1] / FACE_WH[0]
        right = style.left + style.width
        return style.left * per_width, style.top, right * per_width, style.top + style.height

    def face(self, card: Card, height_px: float) -> Face:
        old, style = self.base.face(card, height_px), self.style
        picture = old.picture.copy()
        height, width = picture.shape[:2]
        paper = [int(value) for value in picture[height // 2, 2]]
        if old.indices:
            _, _, right, bottom = old.index_box
            blank = filled((round((right + 0.012) * width), round((bottom + 0.02) * height)), paper)
            _set_corners(picture, blank, blank, old.indices)
        if style.is_jumbo:
            picture = _shrunk(picture, (style.left + style.width + 0.008) * height / width, paper)
        elif style.neighbour_height:
            self._crowd(picture, card)
        index = self._index(card, height, paper)
        margin = filled((round(style.left * height), index.shape[0]), paper)
        _set_corners(picture, np.hstack([margin, index]), np.hstack([index, margin]), style.indices)
        left, right = margin.shape[1] / width, (margin.shape[1] + index.shape[1]) / width
        return Face(
            picture, card, (left, style.top, right, style.top + style.height), style.indices
        )

    def _crowd(self, picture: Pixels, card: Card) -> None:
        style, height = self.style, picture.shape[0]
        pip, tall = style.pips[card.suit], style.neighbour_height * height
        pip = resized(pip, tall * pip.shape[1] / pip.shape[0], tall)
        x = (style.left + style.width * 0.94) * height + pip.shape[1] / 2
        top = (style.top + style.height * 0.6) * height - tall / 2
        for _ in range(2):
            stamp(picture, pip, x, top, style.inks[card.suit])
            picture[:] = picture[::-1, ::-1].copy()

    def _index(self, card: Card, face_height: int, paper: list[int]) -> Pixels:
        style = self.style
        width = round(style.width * face_height)
        corner = filled((width, round((style.top + style.height + 0.006) * face_height)), paper)
        pip_top = style.top + style.rank_height + style.gap
        for mask, top, height, stretch in (
            (style.lettering[card.rank], style.top, style.rank_height, style.rank_stretch),
            (style.pips[card.suit], pip_top, style.pip_height, style.pip_stretch),
        ):
            height_px = height * face_height
            width_px = min(width, mask.shape[1] / mask.shape[0] * height_px * stretch)
            sign = resized(mask, width_px, height_px)
            stamp(corner, sign, width / 2, top * face_height, style.inks[card.suit])
        return corner


def _set_corners(picture: Pixels, left: Pixels, right: Pixels, corners: int) -> None:
    height, width = left.shape[:2]
    for side in (picture, picture[::-1, ::-1]):
        side[:height, :width] = left
        if corners == 4:
            side[:height, -width:] = right


def _shrunk(picture: Pixels, margin: float, paper: list[int]) -> Pixels:
    """The picture in a small frame, as on jumbo-index cards."""
    height, width = picture.shape[:2]
    x, y = round(min(margin, 0.33) * width), round(min(margin, 0.33) * 0.75 * height)
    card = filled((width, height), paper)
    card[y:-y, x:-x] = resized(picture, width - 2 * x, height - 2 * y)
    return cv2.rectangle(card, (x, y), (width - x, height - y), (150, 120, 100), 1)


def house_deck(seed: int = 0) -> Deck:
    """A plain two-index deck, drawn wholly by the project."""
    rng = np.random.default_rng(seed)
    pips = draw_pips(rng)
    return ReprintedDeck(BlankCornerDeck(seed), IndexStyle(pen_lettering(rng), pips))


def random_style(rng: Rng, lettering: Lettering, pips: Pips) -> IndexStyle:
    """Standard, large or jumbo; two or four corners; two or four colours."""
    height = rng.uniform(0.27, 0.38) if rng.random() < 0.2 else rng.uniform(0.16, 0.255)
    rank_share, gap_share = rng.uniform(0.45, 0.66), rng.uniform(0.025, 0.13)
    red = int(rng.integers(10, 85)), int(rng.integers(5, 70)), int(rng.integers(150, 250))
    black = (int(rng.integers(0, 55)),) * 3
    inks: dict[Suit, Colour] = {suit: red if suit.is_red else black for suit in Suit}
    if rng.random() < 0.05:
        inks[Suit.DIAMONDS] = (200, int(rng.integers(40, 130)), 20)
        if rng.random() < 0.25:
            inks[Suit.DIAMONDS] = (10, 140, 240)
        inks[Suit.CLUBS] = (int(rng.integers(10, 70)), int(rng.integers(100, 170)), 15)
    weight = int(rng.choice([-4, -2, 0, 0, 0, 0, 3, 5, 7]))
    return IndexStyle(
        {rank: _reweighted(mask, weight) for rank, mask in lettering.items()},
        pips,
        inks,
        rank_height=height * rank_share,
        rank_stretch=rng.uniform(0.8, 1.25),
        gap=height * gap_share,
        pip_height=height * (1 - rank_share - gap_share),
        pip_stretch=rng.uniform(0.75, 1.15),
        top=rng.uniform(0.025, 0.06),
        width=height * rng.uniform(0.34, 0.58),
        left=rng.uniform(0.01, 0.04),
        indices=4 if rng.random() < 0.28 else 2,
        neighbour_height=rng.uniform(0.12, 0.22) if rng.random() < 0.3 else 0,
    )


def _reweighted(mask: Pixels, change_px: int) -> Pixels:
    if change_px == 0:
        return mask
    nib = np.ones((abs(change_px) // 2 + 1, abs(change_px)), np.uint8)
    if change_px > 0:
        return cv2.dilate(np.pad(mask, change_px // 2), nib)
    thinner = cv2.erode(mask, nib)
    return thinner if thinner.sum() > 0.7 * mask.sum() else mask


def blank_card() -> Pixels:
    return filled(FACE_WH, WHITE)
