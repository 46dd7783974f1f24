"""Decks of card faces: drawn here, printed from an art folder, or either with new indices."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from companion.game.alphabets import ENGLISH_LETTERS, Letters, glyph_of
from companion.game.cards import Card, Suit
from companion.simulation.art.bodies import FACE_WH, draw_body
from companion.simulation.art.lettering import Lettering, pen_lettering
from companion.simulation.art.paint import WHITE, Colour, Pixels, filled, resized, stamp
from companion.simulation.art.pips import Pips, draw_pips
from companion.simulation.art.stock import load_stock

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of a face."""

_UPPER_PART: Box = (0, 0, 1, 0.6)
_LOWER_PART: Box = (0, 0.6, 1, 1)
# A wide index is boxed this many times as tall as it is wide, so that the reader's crop holds it.
_LEAST_TALLNESS = 1.35
_FACE_HEIGHTS_PX = (90, 128, 180, 256, 360, 504)

Inks = tuple[Colour, ...]
"""For spades, hearts, diamonds and clubs."""

TWO_COLOURS: Inks = ((22, 20, 20), (40, 30, 205), (40, 30, 205), (22, 20, 20))
FOUR_COLOURS: Inks = ((22, 20, 20), (40, 30, 205), (200, 90, 20), (40, 140, 15))
SILVER_AND_GOLD: Inks = ((50, 45, 45), (25, 135, 190), (25, 135, 190), (50, 45, 45))
"""As they come out on a `BlackDeck`."""


def _ink(inks: Inks, card: Card) -> Colour:
    return inks[list(Suit).index(card.suit)]


@dataclass(frozen=True)
class Face:
    """One side of a card. `index_box` is its top-left index, repeated in `indices` corners.

    `rank_box` and `suit_box` are parts of that box, as fractions of it.
    """

    picture: Pixels
    card: Card | None = None
    index_box: Box = (0, 0, 0, 0)
    indices: int = 0
    rank_box: Box = _UPPER_PART
    suit_box: Box = _LOWER_PART


class Deck(Protocol):
    @property
    def index_box(self) -> Box: ...

    @property
    def letters(self) -> Letters: ...

    @property
    def black(self) -> bool:
        """Whether it is printed light on dark."""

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
    letters: Letters = ENGLISH_LETTERS
    black: bool = False

    @property
    def name(self) -> str:
        return next(iter(self.files.values())).parent.name

    def face(self, card: Card, height_px: float) -> Face:
        picture = load_stock(self.files[card], _face_height(height_px))
        return Face(picture, card, self.index_box, self.indices)


@dataclass(frozen=True)
class BlankCornerDeck:
    """Drawn faces that have no indices yet."""

    seed: int
    inks: Inks = TWO_COLOURS
    index_box: Box = (0, 0, 0, 0)
    letters: Letters = ENGLISH_LETTERS
    black: bool = False

    def face(self, card: Card, height_px: float) -> Face:
        return Face(
            _drawn_body(self.seed, card, _ink(self.inks, card), _face_height(height_px)), card
        )


@lru_cache(maxsize=1024)
def _drawn_body(seed: int, card: Card, ink: Colour, height_px: int) -> Pixels:
    pips = draw_pips(np.random.default_rng(seed))
    rng = np.random.default_rng([seed, *str(card).encode()])
    body = draw_body(card, pips, ink, rng)
    return resized(body, FACE_WH[0] * height_px / FACE_WH[1], height_px)


class SuitPlace(Enum):
    """Where an index has its suit, from its rank."""

    BELOW = "below"
    RIGHT = "right"
    LEFT = "left"


@dataclass(frozen=True)
class IndexStyle:
    """How a maker sets the corner index. Lengths are fractions of the card's length."""

    lettering: Lettering
    pips: Pips
    inks: Inks = TWO_COLOURS
    letters: Letters = ENGLISH_LETTERS
    rank_height: float = 0.115
    rank_stretch: float = 1.0
    gap: float = 0.015
    pip_height: float = 0.08
    pip_stretch: float = 1.0
    top: float = 0.04
    width: float = 0.09
    """Of the rank."""
    left: float = 0.025
    indices: int = 2
    neighbour_height: float = 0.0
    """Of a large pip that crowds the index, as on many court cards. Zero for none."""
    suit_place: SuitPlace = SuitPlace.BELOW
    pip_drop: float = 0.5
    """Of a suit beside its rank: 0 is level with its top, and 1 with its foot."""

    @property
    def is_jumbo(self) -> bool:
        return self.width > 0.125

    @property
    def signs(self) -> tuple[Box, Box]:
        """The room for the rank and for the suit, in card lengths from the index's top left."""
        rank_foot, pip = self.rank_height, self.pip_height
        if self.suit_place is SuitPlace.BELOW:
            top = rank_foot + self.gap
            return (0, 0, self.width, rank_foot), (0, top, self.width, top + pip)
        top = (rank_foot - pip) * self.pip_drop
        is_first = self.suit_place is SuitPlace.LEFT
        rank_x, pip_x = (pip + self.gap, 0.0) if is_first else (0.0, self.width + self.gap)
        return (rank_x, 0, rank_x + self.width, rank_foot), (pip_x, top, pip_x + pip, top + pip)

    @property
    def printed_wh(self) -> tuple[float, float]:
        rank, suit = self.signs
        return max(rank[2], suit[2]), max(rank[3], suit[3])

    @property
    def boxed_wh(self) -> tuple[float, float]:
        width, height = self.printed_wh
        return width, max(height, width * _LEAST_TALLNESS)


@dataclass(frozen=True)
class ReprintedDeck:
    """Another deck's pictures under indices in a new style."""

    base: Deck
    style: IndexStyle
    black: bool = False

    @property
    def letters(self) -> Letters:
        return self.style.letters

    @property
    def index_box(self) -> Box:
        style, per_width = self.style, FACE_WH[1] / FACE_WH[0]
        right, bottom = np.add((style.left, style.top), style.boxed_wh).tolist()
        return style.left * per_width, style.top, right * per_width, bottom

    def face(self, card: Card, height_px: float) -> Face:
        old, style = self.base.face(card, height_px), self.style
        picture = old.picture.copy()
        height, width = picture.shape[:2]
        paper = [int(value) for value in picture[height // 2, 2]]
        if old.indices:
            _, _, right, bottom = old.index_box
            blank = filled((round((right + 0.012) * width), round((bottom + 0.02) * height)), paper)
            _set_corners(picture, blank, blank, old.indices)
        if style.suit_place is not SuitPlace.BELOW:
            picture = _shrunk(picture, 0.08, style.top + style.printed_wh[1] + 0.015, paper)
        elif style.is_jumbo:
            inset = min(0.33, (style.left + style.width + 0.008) * height / width)
            picture = _shrunk(picture, inset, inset * 0.75, paper)
        elif style.neighbour_height:
            self._crowd(picture, card)
        index = self._index(card, height, paper)
        margin = filled((round(style.left * height), index.shape[0]), paper)
        _set_corners(picture, np.hstack([margin, index]), np.hstack([index, margin]), style.indices)
        left, right = margin.shape[1] / width, (margin.shape[1] + index.shape[1]) / width
        rank, suit = (np.divide(box, style.boxed_wh * 2).tolist() for box in style.signs)
        box = left, style.top, right, style.top + style.boxed_wh[1]
        return Face(picture, card, box, style.indices, tuple(rank), tuple(suit))

    def _crowd(self, picture: Pixels, card: Card) -> None:
        style, height = self.style, picture.shape[0]
        pip, tall = style.pips[card.suit], style.neighbour_height * height
        pip = resized(pip, tall * pip.shape[1] / pip.shape[0], tall)
        x = (style.left + style.width * 0.94) * height + pip.shape[1] / 2
        top = (style.top + style.printed_wh[1] * 0.6) * height - tall / 2
        for _ in range(2):
            stamp(picture, pip, x, top, _ink(style.inks, card))
            picture[:] = picture[::-1, ::-1].copy()

    def _index(self, card: Card, face_height: int, paper: list[int]) -> Pixels:
        style = self.style
        wide, tall = style.printed_wh
        size = round(wide * face_height), round((style.top + tall + 0.006) * face_height)
        corner = filled(size, paper)
        masks = style.lettering[glyph_of(card.rank, style.letters)], style.pips[card.suit]
        stretches = style.rank_stretch, style.pip_stretch
        for mask, box, stretch in zip(masks, style.signs, stretches, strict=True):
            left, top, right, bottom = (side * face_height for side in box)
            width = min(right - left, mask.shape[1] / mask.shape[0] * (bottom - top) * stretch)
            sign, top = resized(mask, width, bottom - top), top + style.top * face_height
            stamp(corner, sign, (left + right) / 2, top, _ink(style.inks, card))
        return corner


@dataclass(frozen=True)
class BlackDeck:
    """Another deck on black card. Each ink keeps its hue, and dark ones become light."""

    base: Deck
    paper: Colour = (28, 26, 26)
    brightest: float = 240.0
    black: bool = True

    @property
    def index_box(self) -> Box:
        return self.base.index_box

    @property
    def letters(self) -> Letters:
        return self.base.letters

    def face(self, card: Card, height_px: float) -> Face:
        face = self.base.face(card, height_px)
        hls = cv2.cvtColor(face.picture, cv2.COLOR_BGR2HLS_FULL)
        hls[..., 1] = 255 - hls[..., 1]
        levels = np.column_stack([np.diag(self.brightest - np.array(self.paper)) / 255, self.paper])
        picture = cv2.transform(cv2.cvtColor(hls, cv2.COLOR_HLS2BGR_FULL), levels)
        return replace(face, picture=picture)


def _set_corners(picture: Pixels, left: Pixels, right: Pixels, corners: int) -> None:
    height, width = left.shape[:2]
    for side in (picture, picture[::-1, ::-1]):
        side[:height, :width] = left
        if corners == 4:
            side[:height, -width:] = right


def _shrunk(picture: Pixels, inset_x: float, inset_y: float, paper: list[int]) -> Pixels:
    """The picture in a small frame, as on jumbo-index cards. Insets are fractions of the face."""
    height, width = picture.shape[:2]
    x, y = round(inset_x * width), round(inset_y * height)
    card = filled((width, height), paper)
    card[y:-y, x:-x] = resized(picture, width - 2 * x, height - 2 * y)
    return cv2.rectangle(card, (x, y), (width - x, height - y), (150, 120, 100), 1)


def house_deck(seed: int = 0, letters: Letters = ENGLISH_LETTERS, inks: Inks = TWO_COLOURS) -> Deck:
    """A plain two-index deck, drawn wholly by the project."""
    rng = np.random.default_rng(seed)
    pips = draw_pips(rng)
    style = IndexStyle(pen_lettering(rng), pips, inks, letters)
    return ReprintedDeck(BlankCornerDeck(seed, inks), style)


def blank_card() -> Pixels:
    return filled(FACE_WH, WHITE)
