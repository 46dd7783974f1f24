"""Learns a deck's back from the piles that show it, and doubts what does not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike

from companion.game.piles import PILE_SIZE
from companion.vision.models.backs import boldness, under_a_sheen
from companion.vision.models.detections import (
    HALF_SEEN,
    Detections,
    Patch,
    Vector,
    one_at_each_place,
)
from companion.vision.models.windows import Window
from companion.vision.reading.deck.patterns import Pattern

# Alike finds, each in a place of its own, are the deck's back if their scores add up to more than
# any one can have. One card of an odd design may be anything, but a table full of them is a deal.
_TOTAL_SCORE = 1.0
# A picture on a white back passes for a joker. That counts this much: a deck may have three jokers.
_AS_A_JOKER = 1 / 3
# Finds nearer than this, in their own sides, are in one place.
_SAME_PLACE = 0.6
# A deal with a few piles missed, and one with two spare cards and the box.
_DEALT_PILES, _MOST_PILES = 9, 15
# Two deals' worth. Beyond that, the least telling is forgotten.
_MAX_PLACES = 24
# Appearances nearer than the first are alike, and those beyond the second are of different things.
# The odds that a find is a back are multiplied by these at those distances.
_DISTANCES = (0.1, 0.25)
_ODDS = (30.0, 0.001)
# Patterns that correlate by this are of one design. So many of its best examples are tried.
_SAME_PATTERN, _PATTERNS_TRIED = 0.8, 3
# Faces are mostly paper, and 19 in 20 are less bold than this. Far ones can look like a pale back.
_BOLD = 0.24
# No table shows so many bold faces that are alike, and nobody lays out so many coasters.
_HALF_A_DEAL = 6


@dataclass(frozen=True, eq=False)
class _Example:
    """It has a `say` in which design is the deck's. `kin` has the other examples of its own."""

    patch: Patch
    say: float
    pattern: Pattern | None
    kin: "WeakSet[_Example]" = field(default_factory=WeakSet)

    def meet(self, others: list["_Example"]) -> None:
        for other in others:
            if other.has_colours(self.patch) or other.has_pattern(self.pattern):
                self.kin.add(other)
                other.kin.add(self)

    def has_colours(self, patch: Patch) -> bool:
        return math.dist(self.patch.appearance, patch.appearance) < _DISTANCES[0]

    def has_pattern(self, pattern: Pattern | None) -> bool:
        return bool(self.pattern and pattern and self.pattern.likeness(pattern) > _SAME_PATTERN)


@dataclass(frozen=True, eq=False)
class _Design:
    """Alike examples, the best first."""

    examples: list[_Example]

    @classmethod
    def commonest(cls, examples: list[_Example]) -> "_Design | None":
        """What has been dealt comes before what may be printed on the table."""
        designs = (cls([e for e in examples if e is one or e in one.kin]) for one in examples)
        best = max(designs, key=lambda design: (design.was_dealt, design.say), default=None)
        is_known = best and sum(each.patch.score for each in best.examples) > _TOTAL_SCORE
        return best if is_known else None

    @property
    def say(self) -> float:
        return sum(each.say for each in self.examples)

    @property
    def was_dealt(self) -> bool:
        return sum(each.patch.was_put for each in self.examples) >= _HALF_A_DEAL

    @cached_property
    def appearances(self) -> Vector:
        return np.array([example.patch.appearance for example in self.examples])

    def distance(self, patch: Patch, table: Window | None) -> float:
        """A sheen pales a back's colours but leaves its pattern. A plain one has only colours."""
        gaps = under_a_sheen(patch.appearance)[:, None] - self.appearances
        distance = float(np.linalg.norm(gaps, axis=2).min())
        if distance < _DISTANCES[0] or table is None:
            return distance
        pattern, best = Pattern.at(table, patch.centre), self.examples[:_PATTERNS_TRIED]
        return 0.0 if any(example.has_pattern(pattern) for example in best) else distance


class DeckBack:
    """Patches are on the table's plane."""

    def __init__(self) -> None:
        self._examples: list[_Example] = []
        self._design: _Design | None = None
        self._cloth: list[Vector] = []

    def learn_from(self, found: Detections, table: Window | None) -> Detections:
        """With whatever shows the deck's back as a back, whatever it was taken for."""
        pictures = self._among(found, table)
        backs = self.without_cloth(one_at_each_place(found.backs + pictures))
        self.learn(backs, found.jokers, table)
        jokers = [j for j in found.jokers if self._distance(j, table) >= _DISTANCES[0]]
        backs += [joker for joker in found.jokers if joker not in jokers]
        faces = [face for face in found.faces if face not in pictures]
        backs = [self.weighed(back, table) for back in backs]
        return replace(found, backs=backs, jokers=jokers, faces=faces)

    def without_cloth(self, backs: list[Patch]) -> list[Patch]:
        """Less those of a design that has been seen more often at once than a deck could show."""
        looks = [back.appearance for back in backs]
        self._cloth = (
            list(compress(looks, (n > _MOST_PILES for n in _copies(looks)))) or self._cloth
        )
        if not (self._cloth and backs):
            return backs
        return list(compress(backs, (not row.any() for row in _alike(looks, self._cloth))))

    def learn(
        self, backs: list[Patch], jokers: Sequence[Patch] = (), table: Window | None = None
    ) -> None:
        """A design that was seen to be dealt stays the deck's until another is."""
        before = self._examples
        faint = [replace(each, score=each.score * _AS_A_JOKER) for each in jokers]
        # What the mask calls table may be the cloth's pattern, unless it lies as often as a deal.
        looks = [back.appearance for back in backs]
        dealt = set(compress(backs, (n >= _DEALT_PILES for n in _copies(looks))))
        news = [each for each in backs + faint if each.support >= HALF_SEEN or each in dealt]
        is_a_deal = sum(each.was_put for each in dealt) >= _DEALT_PILES
        if self._design and self._design.was_dealt:
            own = [each for each in news if self._distance(each, table) < _DISTANCES[0]]
            is_another = is_a_deal and dealt.isdisjoint(own)
            self._examples, news = ([], news) if is_another else (self._design.examples, own)
        for back in news:
            self._add(back, back.score if back in dealt else back.belief**2, table)
        if self._examples is not before:
            self._design = _Design.commonest(self._examples)

    def _add(self, back: Patch, say: float, table: Window | None) -> None:
        here = [each for each in self._examples if back.has(each.patch.centre, _SAME_PLACE)]
        if any(each.say >= say and each.has_colours(back) for each in here):
            return
        was_put = any(each.patch.was_put and each.has_colours(back) for each in here)
        back = replace(back, was_put=back.was_put or was_put)
        new = _Example(back, say, Pattern.at(table, back.centre) if table else None)
        new.meet(elsewhere := [each for each in self._examples if each not in here])
        by_worth = sorted([new, *elsewhere], key=lambda each: (not each.patch.was_put, -each.say))
        self._examples = by_worth[:_MAX_PLACES]

    def weighed(self, back: Patch, table: Window | None = None) -> Patch:
        """More believed if it looks like the deck's back, and less if it does not.

        What lay there before the deal gains nothing by its looks.
        """
        if self._design is None:
            return replace(back, score=back.belief)
        distance = self._distance(back, table)
        is_older = back.was_there and self._design.was_dealt
        score = back.score if distance < _DISTANCES[0] and not is_older else back.belief
        odds = score * np.exp(np.interp(distance, _DISTANCES, np.log(_ODDS)))
        odds /= _ODDS[0] if is_older else 1
        return replace(back, score=float(odds / (odds + 1 - score)))

    def _among(self, found: Detections, table: Window | None) -> list[Patch]:
        """The faces that are backs: of a bold design that is the deck's, or lies as a deal does."""
        backs, blank = found.backs, [face for face in found.faces if boldness(face.appearance)]
        if not blank:
            return []
        only = [face for face in blank if not any(back.has(face.centre) for back in backs)]
        examples = [_Example(each, each.score, None) for each in only + backs]
        designs = [self._design] if self._design else []
        if len({corner.card for corner in found.corners}) <= 2 * PILE_SIZE:
            looks = [example.patch.appearance for example in examples]
            rows = (row for row in _alike(looks, looks) if row.sum() >= _HALF_A_DEAL)
            designs += [_Design(list(compress(examples, row))) for row in rows]
        bold = [d for d in designs if np.median([*map(boldness, d.appearances)]) > _BOLD]
        return [f for f in blank if any(d.distance(f, table) < _DISTANCES[0] for d in bold)]

    def _distance(self, patch: Patch, table: Window | None) -> float:
        return self._design.distance(patch, table) if self._design else math.inf


def _copies(looks: list[Vector]) -> list[int]:
    """How many are like each one, itself included."""
    return [int(row.sum()) for row in _alike(looks, looks)] if looks else []


def _alike(looks: ArrayLike, others: ArrayLike) -> Vector:
    gaps = np.asarray(looks)[:, None] - np.asarray(others)
    return np.asarray(np.linalg.norm(gaps, axis=2) < _DISTANCES[0])
