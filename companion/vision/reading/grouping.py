"""Groups cards into piles by where they lie, and never by rank. Gaps are in card lengths."""

from dataclasses import dataclass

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
# So many cards in one firm spread may be two piles that have run together.
_TWO_PILES = 7


@dataclass(frozen=True)
class Group:
    """`crowded`: it may hold another pile's cards. `loose`: its own cards do not overlap."""

    members: tuple[int, ...]
    crowded: bool = False
    loose: bool = False


@dataclass(frozen=True)
class _Tree:
    """Cards joined nearest first. `gap` is the join between its two halves, its loosest."""

    members: tuple[int, ...]
    gap: float = -1.0
    tightest: float = 1.0
    halves: tuple["_Tree", ...] = ()


def group(outlines: Vector) -> list[Group]:
    """`outlines` is (n, 4, 2). Every card is in exactly one group."""
    gaps = _gaps(outlines)
    trees = [_Tree((n,)) for n in range(len(outlines))]
    pairs = np.argwhere(np.triu(gaps < _SIDE_BY_SIDE, 1))
    for first, second in pairs[np.argsort(gaps[tuple(pairs.T)])].tolist():
        one, other = trees[first], trees[second]
        if one is not other:
            gap = float(gaps[first, second])
            tightest = min(gap, one.tightest, other.tightest)
            joined = _Tree(one.members + other.members, gap, tightest, (one, other))
            for member in joined.members:
                trees[member] = joined
    roots = [tree for n, tree in enumerate(trees) if tree.members[0] == n]
    return [found for root in roots for found in _cut(root)]


def _cut(tree: _Tree, neighbour: tuple[float, int] | None = None) -> list[Group]:
    """`neighbour` is the gap to the nearest cards that were cut away, and how many those are."""
    count = len(tree.members)
    side_by_side = count == PILE_SIZE and tree.tightest > -_TOUCHING
    whole = tree.gap < _FIRM or side_by_side or (count <= PILE_SIZE and tree.gap < _TOUCHING)
    if not whole:
        return [
            found
            for half in tree.halves
            for found in _cut(half, (tree.gap, count - len(half.members)))
        ]
    crowded = count >= _TWO_PILES
    if neighbour:
        gap, others = neighbour
        distinct = gap - tree.gap > (_CLEARLY_LOOSER if gap < _TOUCHING else _CLEARLY_LOOSER / 2)
        # One card against a pile may be its fifth; a pile against a pile is just untidy.
        apart = gap >= _TOUCHING or (count == PILE_SIZE and others > 1)
        crowded |= not (distinct and apart)
    loose = tree.gap > (_TOUCHING if count == PILE_SIZE else -_TOUCHING)
    return [Group(tree.members, crowded, loose)]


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
