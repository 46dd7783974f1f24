"""What the models saw, before any of it is made into cards or piles. All in picture pixels."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from companion.game.cards import DECK, Card

Picture = NDArray[Any]
"""(height, width, 3) uint8, BGR."""

Vector = NDArray[Any]

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

# Indices nearer than this, in index heights, are one index. The tightest fans are 0.4 apart.
SAME_INDEX = 0.28
# Older looks at an index count for no more than this many, so that a new one still matters.
_MAX_POOLED_LOOKS = 6
# The reader can be too sure, so a look leaves a card this share of its chance in another.
_LEAST_SHARE, _NEVER = 1e-3, 1e-12
# A face-down pile's box is about this many card lengths on a side, at an average angle.
BACK_SIDE = 1.05
# The support of a patch that only the mask has found. It counts in full if it is the deck's back.
HALF_SEEN = 0.5


class Paper(Enum):
    """What a deck is printed on."""

    WHITE = "white"
    BLACK = "black"


@dataclass(frozen=True)
class Zoom:
    """How much to enlarge a picture for the models. Without `for_cards`, no back is looked for.

    In a `glance`, a doubtful index is not fitted again.
    """

    for_indices: float
    for_cards: float | None = None
    glance: bool = False

    # The least height at which no index is lost, and the least length at which no back is.
    WORKING_INDEX_PX: ClassVar = 24.0
    WORKING_CARD_PX: ClassVar = 78.0
    # Enlarging further finds nothing that could then be read.
    MOST: ClassVar = 2.2

    @classmethod
    def suiting(cls, index_px: float, card_px: float) -> "Zoom":
        for_indices, for_cards = cls.WORKING_INDEX_PX / index_px, cls.WORKING_CARD_PX / card_px
        return cls(min(for_indices, cls.MOST), min(for_cards, cls.MOST))


def card_length(to_centre: float, index_height: float) -> float:
    """It holds for standard and jumbo indices: both start at the corner."""
    return (to_centre + 0.65 * index_height) / 0.6


@dataclass(frozen=True, eq=False)
class Corner:
    """A corner index. `odds` gives the chance of each card of DECK.

    `nameless` is the chance that it is an index, but of no card of this deck. The rest is no index.
    `prints` is what those two come from: the reader's chance of each of PRINTS, then of unknown.
    `hidden_share` is the share of its rank that is under a finger, or in very heavy ink.
    """

    top: Vector
    bottom: Vector
    card_centre: Vector
    score: float
    odds: Vector
    hidden_share: float = 0.0
    looks: int = 1
    prints: Vector | None = None
    nameless: float = 0.0

    @cached_property
    def middle(self) -> Vector:
        return np.asarray((self.top + self.bottom) / 2)

    @cached_property
    def height(self) -> float:
        return math.dist(self.top, self.bottom)

    @cached_property
    def down(self) -> Vector:
        return np.asarray((self.bottom - self.top) / self.height)

    @cached_property
    def card(self) -> Card:
        """The likeliest one."""
        return DECK[int(self.odds.argmax())]

    @cached_property
    def confidence(self) -> float:
        return float(self.odds.max())

    @cached_property
    def index_chance(self) -> float:
        return float(self.odds.sum()) + self.nameless

    @cached_property
    def card_length(self) -> float:
        return self.length_from(self.card_centre)

    def length_from(self, centre: Vector) -> float:
        return card_length(math.dist(centre, self.middle), self.height)

    def offset_of(self, other: "Corner") -> tuple[float, float]:
        """How far across and down this card another index lies, in card lengths."""
        (x, y), (down_x, down_y) = (other.middle - self.middle).tolist(), self.down.tolist()
        length = (self.card_length + other.card_length) / 2
        return (x * down_y - y * down_x) / length, (x * down_x + y * down_y) / length

    def centre_gap(self, other: "Corner") -> float:
        """Between the two cards' centres, in card lengths."""
        return math.dist(self.card_centre, other.card_centre) / self.card_length


@dataclass(frozen=True, eq=False)
class Patch:
    """A pile or a joker. Those with one design are near in `appearance`.

    `support` is how far the mask and the detector agree on it, from 0 to 1. It `was_put` there
    if the camera has seen its place look otherwise, and `was_there` if it looks as it first did.
    """

    xyxy: Vector
    score: float
    appearance: Vector = field(default_factory=lambda: np.zeros(1))
    support: float = 1.0
    was_put: bool = False
    was_there: bool = False

    @property
    def belief(self) -> float:
        return self.score * self.support

    @cached_property
    def centre(self) -> Vector:
        return np.asarray((self.xyxy[:2] + self.xyxy[2:]) / 2)

    @cached_property
    def side(self) -> float:
        left, top, right, bottom = self.xyxy.tolist()
        return math.sqrt(max(0.0, (right - left) * (bottom - top)))

    def has(self, point: Vector, reach: float = 0.4) -> bool:
        """Within so many of its sides from its centre."""
        return math.dist(point, self.centre) < reach * self.side

    @property
    def corners(self) -> Vector:
        return np.asarray(self.xyxy[[(0, 1), (2, 1), (2, 3), (0, 3)],])


@dataclass(frozen=True)
class Detections:
    """`forwards` is how many more indices read forwards than backwards, as in a mirror.

    `faces` are face-up piles, readable or not. `paper` is None unless enough indices were read.
    """

    corners: list[Corner] = field(default_factory=list)
    backs: list[Patch] = field(default_factory=list)
    jokers: list[Patch] = field(default_factory=list)
    faces: list[Patch] = field(default_factory=list)
    forwards: float = 0.0
    paper: Paper | None = None

    def pooled_with(self, earlier: list[Corner]) -> "Detections":
        """Add earlier looks at cards that have not moved since."""
        corners = list(self.corners)
        middles = np.array([corner.middle for corner in corners]).reshape(-1, 2)
        for old in earlier:
            distances = np.hypot(*(middles - old.middle).T)
            if len(distances) and distances.min() < SAME_INDEX * old.height:
                nearest = int(distances.argmin())
                corners[nearest] = pooled(old, corners[nearest])
            else:
                corners.append(old)
        return replace(self, corners=corners)


def pooled(old: Corner, new: Corner, *, over_time: bool = False) -> Corner:
    """Two looks at one index.

    Looks `over_time` each have noise of their own. Their odds are averaged as logarithms, so that
    what only some of them saw falls away.
    """
    if old.down @ new.down < 0:
        return max(old, new, key=lambda corner: corner.confidence)
    # A sure look that contradicts the old ones leaves the card in doubt until the next.
    contradicts = new.confidence > 0.9 and new.odds.argmax() != old.odds.argmax()
    looks = 1 if contradicts else min(old.looks, _MAX_POOLED_LOOKS)
    # A look that fits the index badly says little about which card it is.
    weight = looks * (old.index_chance / new.index_chance) ** 2

    def mean(was: Vector, now: Vector) -> Vector:
        return np.asarray((was * weight + now) / (weight + 1))

    both = Corner(
        mean(old.top, new.top),
        mean(old.bottom, new.bottom),
        mean(old.card_centre, new.card_centre),
        max(old.score, new.score),
        mean(old.odds, new.odds),
        (old.hidden_share * looks + new.hidden_share) / (looks + 1),
        looks + 1,
        None if old.prints is None or new.prints is None else mean(old.prints, new.prints),
        (old.nameless * weight + new.nameless) / (weight + 1),
    )
    if not over_time:
        return both
    each = np.array([(*c.odds, c.nameless, 1 - c.index_chance) for c in (old, new)]).clip(_NEVER)
    chances = np.exp(mean(*np.log(each.clip(_LEAST_SHARE * each.max(axis=0)))))
    chances /= chances.sum()
    return replace(both, odds=chances[: len(DECK)], nameless=float(chances[len(DECK)]))


def one_at_each_place(patches: list[Patch], min_score: float = 0.0) -> list[Patch]:
    """The surest at each place, and the surest of those first."""
    sure = sorted((p for p in patches if p.score >= min_score), key=lambda p: -p.score)
    return [p for n, p in enumerate(sure) if not any(surer.has(p.centre) for surer in sure[:n])]
