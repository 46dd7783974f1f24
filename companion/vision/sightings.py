"""What the models saw, before any of it is made into cards or piles. All in picture pixels."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.game.cards import DECK

Picture = NDArray[Any]
"""(height, width, 3) uint8, BGR."""

Vector = NDArray[Any]

# Indices nearer than this, in index heights, are one index. The tightest fans are 0.4 apart.
SAME_INDEX = 0.28
# Older looks at an index count for no more than this many, so that a new one still matters.
_MAX_POOLED_LOOKS = 6


@dataclass(frozen=True, eq=False)
class Corner:
    """A corner index. `odds` gives the chance of each card of DECK; the rest is "no card"."""

    top: Vector
    bottom: Vector
    card_centre: Vector
    score: float
    odds: Vector
    looks: int = 1

    @cached_property
    def middle(self) -> Vector:
        return (self.top + self.bottom) / 2

    @cached_property
    def height(self) -> float:
        return float(np.hypot(*(self.bottom - self.top)))

    @cached_property
    def down(self) -> Vector:
        return (self.bottom - self.top) / self.height

    @cached_property
    def card_length(self) -> float:
        """Holds within 3% for standard and jumbo indices, which start near the card's corner."""
        return (float(np.hypot(*(self.card_centre - self.middle))) + 0.65 * self.height) / 0.6

    def __post_init__(self) -> None:
        assert self.odds.shape == (len(DECK),)


@dataclass(frozen=True, eq=False)
class Patch:
    """A face-down pile or a joker."""

    xyxy: Vector
    score: float

    @property
    def centre(self) -> Vector:
        return np.asarray((self.xyxy[:2] + self.xyxy[2:]) / 2)

    @property
    def side(self) -> float:
        return float(np.sqrt(np.prod(self.xyxy[2:] - self.xyxy[:2])))

    @property
    def corners(self) -> Vector:
        return np.asarray(self.xyxy[[(0, 1), (2, 1), (2, 3), (0, 3)],])


@dataclass(frozen=True)
class Sightings:
    corners: list[Corner] = field(default_factory=list)
    backs: list[Patch] = field(default_factory=list)
    jokers: list[Patch] = field(default_factory=list)
    mirrored: bool = False

    def pooled_with(self, earlier: list[Corner]) -> "Sightings":
        """Add earlier looks at cards that have not moved since."""
        corners = list(self.corners)
        middles = np.array([corner.middle for corner in corners]).reshape(-1, 2)
        for old in earlier:
            distances = np.hypot(*(middles - old.middle).T)
            if len(distances) and distances.min() < SAME_INDEX * old.height:
                nearest = int(distances.argmin())
                corners[nearest] = _pooled(old, corners[nearest])
            else:
                corners.append(old)
        return replace(self, corners=corners)


def _pooled(old: Corner, new: Corner) -> Corner:
    if old.down @ new.down < 0:
        return max(old, new, key=lambda corner: float(corner.odds.max()))
    # A sure look that contradicts the old ones leaves the card in doubt until the next.
    contradicts = new.odds.max() > 0.9 and new.odds.argmax() != old.odds.argmax()
    weight = 1 if contradicts else min(old.looks, _MAX_POOLED_LOOKS)

    def mean(was: Vector, now: Vector) -> Vector:
        return (was * weight + now) / (weight + 1)

    return Corner(
        mean(old.top, new.top),
        mean(old.bottom, new.bottom),
        mean(old.card_centre, new.card_centre),
        max(old.score, new.score),
        mean(old.odds, new.odds),
        weight + 1,
    )
