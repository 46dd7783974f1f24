"""Learns a deck's back from the piles that show it, and doubts what does not."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from companion.vision.models.backs import boldness
from companion.vision.models.detections import HALF_SEEN, Patch, Vector

# Alike finds, each in a place of its own, are the deck's back if their scores add up to more than
# any one can have. One card of an odd design may be anything, but a table full of them is a deal.
_TOTAL_SCORE = 1.0
# A picture on a white back passes for a joker. That counts this much: a deck may have three jokers.
_AS_A_JOKER = 1 / 3
# Finds nearer than this, in their own sides, are in one place.
_SAME_PLACE = 0.6
# A deal with a few piles missed, and one with two spare cards and the box.
_DEALT_PILES, _MOST_PILES = 9, 15
# Two deals' worth. Beyond that the oldest is forgotten.
_MAX_PLACES = 24
# Appearances nearer than the first are alike, and those beyond the second are of different things.
# The odds that a find is a back are multiplied by these at those distances.
_DISTANCES = (0.1, 0.25)
_ODDS = (30.0, 0.001)
# Faces are mostly paper, and 19 in 20 are less bold than this. Far ones can look like a pale back.
_BOLD = 0.24
# No table shows so many bold faces that are alike.
_HALF_A_DEAL = 6


class DeckBack:
    """Patches are on the table's plane."""

    def __init__(self) -> None:
        self._examples: list[Patch] = []
        self._appearances: Vector | None = None
        self._cloth: list[Vector] = []

    def without_cloth(self, backs: list[Patch]) -> list[Patch]:
        """Less those of a design that has been seen more often at once than a deck could show."""
        looks = [back.appearance for back in backs]
        self._cloth = (
            list(compress(looks, (n > _MOST_PILES for n in _copies(looks)))) or self._cloth
        )
        if not (self._cloth and backs):
            return backs
        return list(compress(backs, (not row.any() for row in _alike(looks, self._cloth))))

    def among(self, faces: list[Patch], backs: list[Patch]) -> list[Patch]:
        """The faces that are backs: of a bold design that is the deck's, or lies all round."""
        blank = [face for face in faces if boldness(face.appearance)]
        only = [face for face in blank if not any(back.has(face.centre) for back in backs)]
        looks = np.array([each.appearance for each in only + backs])
        designs = [] if self._appearances is None else [self._appearances]
        if len(looks):
            designs += [looks[row] for row in _alike(looks, looks) if row.sum() >= _HALF_A_DEAL]
        bold = [design for design in designs if np.median([*map(boldness, design)]) > _BOLD]
        return [face for face in blank if any(_alike([face.appearance], d).any() for d in bold)]

    def learn(self, backs: list[Patch], jokers: Sequence[Patch] = ()) -> None:
        faint = [replace(each, score=each.score * _AS_A_JOKER) for each in jokers]
        # What the mask calls table may be the cloth's pattern, unless it lies as often as a deal.
        looks = [back.appearance for back in backs]
        dealt = set(compress(backs, (n >= _DEALT_PILES for n in _copies(looks))))
        for back in (each for each in backs + faint if each.support >= HALF_SEEN or each in dealt):
            reach = _SAME_PLACE * back.side
            elsewhere = [e for e in self._examples if np.hypot(*(e.centre - back.centre)) > reach]
            self._examples = [*elsewhere, back][-_MAX_PLACES:]
        if self._examples:
            seen = np.array([example.appearance for example in self._examples])
            alike = _alike(seen, seen)
            totals = alike @ [example.score for example in self._examples]
            commonest = seen[alike[totals.argmax()]]
            self._appearances = commonest if totals.max() > _TOTAL_SCORE else None

    def is_on(self, patch: Patch) -> bool:
        """Whether this shows the deck's back, whatever it was taken for."""
        return self._appearances is not None and self._distance(patch) < _DISTANCES[0]

    def weighed(self, back: Patch) -> Patch:
        """More believed if it looks like the deck's back, and less if it does not."""
        if self._appearances is None:
            return replace(back, score=back.belief)
        score = back.score if self.is_on(back) else back.belief
        odds = score * np.exp(np.interp(self._distance(back), _DISTANCES, np.log(_ODDS)))
        return replace(back, score=float(odds / (odds + 1 - score)))

    def _distance(self, patch: Patch) -> float:
        return float(np.linalg.norm(patch.appearance - self._appearances, axis=1).min())


def _copies(looks: list[Vector]) -> list[int]:
    """How many are like each one, itself included."""
    return [int(row.sum()) for row in _alike(looks, looks)] if looks else []


def _alike(looks: ArrayLike, others: ArrayLike) -> Vector:
    gaps = np.asarray(looks)[:, None] - np.asarray(others)
    return np.asarray(np.linalg.norm(gaps, axis=2) < _DISTANCES[0])
