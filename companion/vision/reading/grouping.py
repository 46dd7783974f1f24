"""Groups cards into piles by where they lie, and never by rank. Gaps are in card lengths."""

from dataclasses import dataclass, field

import numpy as np

from companion.game.piles import PILE_SIZE
from companion.vision.models.detections import Vector

# Cards nearer than this touch, within the error of their outlines.
_TOUCHING = 0.09
# Four single cards no further apart than this are one pile, laid out side by side.
_SIDE_BY_SIDE = 0.3
# Cards that overlap this deeply were put down together.
_FIRM = -0.26
# Where piles touch, the join must be this much looser than any join inside a pile.
_CLEARLY_LOOSER = 0.1
# The cards of a fan overlap this deeply, and a card that does not overlap it firmly is a stray.
_FANNED = -0.44
# How well the lengths of its cards line up, from 0 to 1. This is a spread of 50 degrees.
_ONE_WAY = 0.8
# So many cards in one firm spread may be two piles that have run together.
_TWO_PILES = 7


@dataclass(frozen=True)
class Group:
    """`crowded`: it may hold another pile's cards, or lack its own. `loose`: they may be several
    piles, so that a difference among them proves nothing. Those would be its `parts`.
    """

    members: tuple[int, ...]
    crowded: bool = False
    loose: bool = False
    parts: tuple["Group", ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class _Tree:
    """Cards joined nearest first. `joins` are the gaps between them, the tightest first."""

    members: tuple[int, ...]
    joins: tuple[float, ...] = ()
    halves: tuple["_Tree", ...] = ()
    fanned: bool = False

    @property
    def gap(self) -> float:
        """The loosest join, which is between its two halves."""
        return self.joins[-1] if self.joins else -1.0

    @property
    def is_a_row(self) -> bool:
        """Whether it is four single cards, side by side."""
        return len(self.members) == PILE_SIZE and self.joins[0] > -_TOUCHING


def group(outlines: Vector) -> list[Group]:
    """`outlines` is (n, 4, 2). Every card is in exactly one group."""
    gaps = _gaps(outlines)
    trees = [_Tree((n,)) for n in range(len(outlines))]
    pairs = np.argwhere(np.triu(gaps < _SIDE_BY_SIDE, 1))
    for first, second in pairs[np.argsort(gaps[tuple(pairs.T)])].tolist():
        one, other = trees[first], trees[second]
        if one is not other:
            joins = *sorted(one.joins + other.joins), float(gaps[first, second])
            members = one.members + other.members
            fanned = joins[-1] < _FANNED and _lie_one_way(outlines[list(members)])
            joined = _Tree(members, joins, (one, other), fanned)
            for member in joined.members:
                trees[member] = joined
    roots = [tree for n, tree in enumerate(trees) if tree.members[0] == n]
    return [found for root in roots for found in _cut(root)]


def _cut(tree: _Tree, neighbour: tuple[float, int] | None = None) -> list[Group]:
    """`neighbour` is the gap to the nearest cards that were cut away, and how many those are."""
    count = len(tree.members)
    if not _is_one_pile(tree):
        return [
            found
            for half in tree.halves
            for found in _cut(half, (tree.gap, count - len(half.members)))
        ]
    crowded = count >= _TWO_PILES
    if neighbour:
        gap, others = neighbour
        if gap >= _TOUCHING:
            crowded |= gap - tree.gap < _CLEARLY_LOOSER / 2
        else:
            # One card against a heap may be its fifth. Against a fan, it is just untidy.
            crowded |= count != PILE_SIZE or gap - tree.gap < _CLEARLY_LOOSER
            crowded |= others == 1 and not tree.fanned
    stray = count > 2 and tree.gap > _FIRM and any(half.fanned for half in tree.halves)
    loose = stray or tree.gap > (_TOUCHING if tree.is_a_row else -_TOUCHING)
    parts = tuple(part for half in tree.halves for part in _cut(half)) if loose else ()
    return [Group(tree.members, crowded, loose, parts)]


def _is_one_pile(tree: _Tree) -> bool:
    count = len(tree.members)
    if count <= PILE_SIZE:
        return tree.gap < _TOUCHING or tree.is_a_row
    if count >= _TWO_PILES and tree.gap > tree.joins[count // 2] + _CLEARLY_LOOSER:
        return False
    return tree.gap < _FIRM


def _lie_one_way(outlines: Vector) -> bool:
    sides = (outlines[:, 2] - outlines[:, 1]) @ (1, 1j)
    return bool(abs(np.mean((sides / np.abs(sides)) ** 2)) > _ONE_WAY)


def _gaps(outlines: Vector) -> Vector:
    """(n, n): the widest separation along any side. Below zero, how deep they overlap."""
    sides = outlines[:, 1:3] - outlines[:, :2]
    lengths = np.linalg.norm(sides, axis=2)
    # shadows[a, k, b] holds card b's corners, measured along side k of card a.
    shadows = np.einsum("akx,bcx->akbc", sides / lengths[..., None], outlines)
    low, high = shadows.min(axis=3), shadows.max(axis=3)
    own = np.arange(len(outlines))
    own_low, own_high = low[own, :, own][..., None], high[own, :, own][..., None]
    apart = np.maximum(low - own_high, own_low - high).max(axis=1)
    card_lengths = lengths.max(axis=1)
    return np.asarray(np.maximum(apart, apart.T) * 2 / np.add.outer(card_lengths, card_lengths))
