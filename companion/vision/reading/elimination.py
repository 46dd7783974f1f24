"""Settles a fan's suits by elimination, where its ranks are plain and its pips are blurred.

Four indices side by side are four different cards. If each says "seven", and it is only unsure
which red one is the heart, then all four sevens are there. Every set of four cards is taken to be
as likely as any other, so nothing is read because it would make four of a kind.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np

from companion.game.cards import DECK, Rank
from companion.game.piles import PILE_SIZE
from companion.vision.models.detections import Corner, Vector

# Neighbours in a fan are between so many index heights apart, and turned by less than this cosine.
# Two corners of one card are further apart than that.
_STEP = (0.45, 1.7)
_PARALLEL = 0.85
# An index with this chance needs no help.
_KNOWN = 0.98
# A card whose centre is this many card lengths from a fan's is not in it.
_ELSEWHERE = 0.8
# A reading that needs a card to be in two places counts this much: the reader does err.
_TWICE = 0.01
# Each index leans on the other three, so all four must have this chance.
_EACH_LIKELY = 0.8
# The reader calls a smudged index "unknown", or no index. In a fan, that counts this much once so
# many indices of the deck are plain, and none of them is in a strange letter.
_SMUDGE = 0.1
_FAMILIAR = 16
# What one index rules out reaches the others through this many steps.
_ROUNDS = 4
# The two ends of a card point to within this many card lengths of one centre.
_SAME_CENTRE = 0.2
_OF_RANK = np.array([[n for n, card in enumerate(DECK) if card.rank is rank] for rank in Rank])
_ORDERS = np.array(list(permutations(range(PILE_SIZE))))


def by_elimination(corners: list[Corner]) -> list[Corner]:
    """The same indices, with better odds where they lie four together."""
    if all(corner.confidence >= _KNOWN for corner in corners):
        return corners
    fans = [fan for fan in _fans(corners) if any(corners[n].confidence < _KNOWN for n in fan)]
    if not fans:
        return corners
    corners, odds = list(corners), np.array([corner.odds for corner in corners], float)
    centres = np.array([corner.card_centre for corner in corners]) @ (1, 1j)
    apart = np.abs(centres[:, None] - centres) > _ELSEWHERE * np.median(
        [corner.card_length for corner in corners]
    )
    rivals = apart.copy()
    for fan in fans:
        rivals[np.ix_(fan, fan)] = ~np.eye(PILE_SIZE, dtype=bool)
    claims = _claims(odds, rivals)
    familiar = sum(corner.confidence >= _KNOWN for corner in corners) >= _FAMILIAR
    smudge = _SMUDGE if familiar and all(c.nameless < _EACH_LIKELY for c in corners) else 1.0
    for fan in fans:
        theirs = odds[fan]
        top = _top_card([corners[n] for n in fan])
        if (end := _other_end(corners[fan[top]], corners)) is not None:
            theirs[top] = _as_two_witnesses(theirs[top], end.odds)
        free = _freedom(claims[apart[fan].all(axis=0)].sum(axis=0))
        cards, chances = _likeliest_set(theirs, free, smudge)
        if chances.min() < _EACH_LIKELY:
            continue
        for n, card, chance in zip(fan, cards, chances, strict=True):
            if chance > odds[n, card]:
                better = np.where(np.arange(len(DECK)) == card, chance, 0)
                corners[n] = replace(corners[n], odds=better, nameless=0.0)
    return corners


def _claims(odds: Vector, rivals: Vector) -> Vector:
    """(n, 52): each index's odds on being each card, given what its rivals are likely to be.

    This is belief propagation, for a matching of indices to cards.
    """
    no_card, claims = (1 - odds.sum(axis=1, keepdims=True)).clip(1e-4), np.zeros_like(odds)
    for _ in range(_ROUNDS):
        weighed = odds * _freedom(rivals @ claims)
        claims = odds / (weighed.sum(axis=1, keepdims=True) - weighed + no_card)
    return claims


def _freedom(claims: Vector) -> Vector:
    """The chance that each card is not elsewhere."""
    return np.asarray(np.maximum(1 / (1 + claims), _TWICE))


def _top_card(fan: list[Corner]) -> int:
    """Each card of a fan covers the centre of the one before, so it is the furthest that way."""
    inwards = np.mean([corner.card_centre - corner.middle for corner in fan], axis=0)
    return int(np.argmax([corner.middle @ inwards for corner in fan]))


def _other_end(corner: Corner, corners: list[Corner]) -> Corner | None:
    """None unless there is just one, for the ends of the cards beneath may show too."""
    ends = [
        other
        for other in corners
        if other.down @ corner.down < -_PARALLEL and corner.centre_gap(other) < _ELSEWHERE
    ]
    return ends[0] if len(ends) == 1 and corner.centre_gap(ends[0]) < _SAME_CENTRE else None


def _as_two_witnesses(one: Vector, other: Vector) -> Vector:
    both = one * other
    return np.asarray(both / (both.sum() + max(1e-6, (1 - one.sum()) * (1 - other.sum()))))


def _fans(corners: list[Corner]) -> list[list[int]]:
    """Runs of exactly four indices, each beside the next."""
    likely = np.flatnonzero([corner.index_chance > 0.5 for corner in corners])
    if len(likely) < PILE_SIZE:
        return []
    middles, downs = (np.array([(corners[n].middle, corners[n].down) for n in likely]) @ (1, 1j)).T
    heights = np.array([corners[n].height for n in likely])
    steps = np.abs(middles[:, None] - middles) * 2 / np.add.outer(heights, heights)
    beside = (steps < _STEP[1]) & ((downs[:, None] / downs).real > _PARALLEL)
    joined = np.linalg.matrix_power(beside.astype(np.float32), PILE_SIZE) > 0
    runs = {tuple(np.flatnonzero(row)) for row in joined if row.sum() == PILE_SIZE}
    return [
        likely[list(run)].tolist()
        for run in sorted(runs)
        if (steps[np.ix_(run, run)] < _STEP[0]).sum() == PILE_SIZE
    ]


def _likeliest_set(odds: Vector, free: Vector, smudge: float) -> tuple[list[int], Vector]:
    """For (4, 52) odds: the likeliest four of one rank, in order, and each one's chance.

    That is the chance that it is the card of that rank which the other three are not.
    """
    no_card, odds = (1 - odds.sum(axis=1)).clip(0) * smudge, odds * free
    # (ranks, orders, 4): each way in which they could be a rank's four cards.
    ways = odds[np.arange(PILE_SIZE), _OF_RANK[:, _ORDERS]].clip(1e-12)
    rank = int(ways.prod(axis=2).sum(axis=1).argmax())
    orders = ways[rank].prod(axis=1)
    own = orders.sum() / (orders[:, None] / ways[rank]).sum(axis=0)
    of_rank = odds[:, _OF_RANK[rank]].sum(axis=1)
    otherwise = odds.sum(axis=1) - of_rank + no_card + _TWICE * (of_rank - own)
    return _OF_RANK[rank, _ORDERS[orders.argmax()]].tolist(), own / (own + otherwise.clip(1e-9))
