"""How sure a reading must be before it counts. The less of an index is seen, the surer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from companion.game.cards import DECK
from companion.game.piles import PILE_SIZE
from companion.vision.models.detections import Corner, Vector
from companion.vision.reading.settling import LocatedCard
from companion.vision.reading.sight import Sight

# An index's height in pixels, were it turned the way that the camera sees worst.
_INDEX_PX = (5.0, 7.0, 14.0, 24.0)
# The chance that a card needs there to count as read, and to count against its pile.
_TO_BE_READ = (0.97, 0.9, 0.9, 0.75)
_TO_ACCUSE = (1.0, 0.9995, 0.997, 0.9)
# A rank is half hidden if this much more of it is blotted than of any other in its pile. Blur blots
# ink too. Of 350 honest piles from above, on other tables than those measured, none reached 0.2.
_BLOTTED = (0.6, 0.6, 0.35, 0.25)
# Piles are nearly always read where an index has these heights, turned the worst way and the best.
_READABLE_PX = (10.0, 20.0)
# A pile that is short of a card may be a tight fan, whose other indices show only in part.
_TO_ACCUSE_A_SHORT_PILE = 0.98
# The next card of a fan covers much of an index if its own is this near, in index heights.
_SLIVER = 0.45


def is_readable(sight: Sight, pixels: ArrayLike) -> Vector:
    """(n,): whether a fan that lies at each of these pixels is nearly always read."""
    coarsest, finest = sight.plane.card_px(pixels).T * sight.index_height
    return np.asarray((coarsest >= _READABLE_PX[0]) & (finest >= _READABLE_PX[1]))


def without_guesses(cards: Sequence[LocatedCard], sight: Sight) -> list[LocatedCard]:
    """Those that are too far or too slanted for the chance that they have become unread."""
    if all(card.confidence >= max(_TO_BE_READ) for card in cards):
        return list(cards)
    needed = np.interp(_sharpness(cards, sight), _INDEX_PX, _TO_BE_READ)
    return [c if c.confidence >= bar else _unread(c) for c, bar in zip(cards, needed, strict=True)]


def without_weak_accusers(pile: list[LocatedCard], sight: Sight) -> list[LocatedCard]:
    """A card that disagrees with the surest in its pile becomes unread, unless it is beyond doubt.

    A longer spread is left alone, since nobody claims that it is four of a kind.
    """
    if len({c.card.rank for c in pile if c.card}) < 2 or len(pile) > PILE_SIZE + 1:
        return pile
    needed = np.interp(_sharpness(pile, sight), _INDEX_PX, _TO_ACCUSE)
    if len(pile) < PILE_SIZE:
        needed = needed.clip(_TO_ACCUSE_A_SHORT_PILE)
    firm = [
        card
        for card, bar in zip(pile, needed, strict=True)
        if _chance_of_its_rank(card) >= bar and not all(_is_sliver(c, pile) for c in card.corners)
    ]
    witnesses = firm or [max(pile, key=lambda card: card.confidence)]
    ranks = {witness.card.rank for witness in witnesses if witness.card}
    if len(ranks) > 1:
        return pile
    return [card if card.card and card.card.rank in ranks else _unread(card) for card in pile]


def one_is_half_hidden(pile: list[LocatedCard], sight: Sight) -> bool:
    """Half a Q under a fingertip reads as a sure 10. Four of a kind all print their rank alike."""
    if len(pile) != PILE_SIZE:
        return False
    *others, most = sorted(min(corner.hidden_share for corner in card.corners) for card in pile)
    if (more := most - others[-1]) <= min(_BLOTTED):
        return False
    return bool(more > np.interp(_sharpness(pile, sight).mean(), _INDEX_PX, _BLOTTED))


def _chance_of_its_rank(lying: LocatedCard) -> float:
    """A nine spoils the sixes whichever suit it is."""
    rank = lying.card and lying.card.rank
    of_rank = lying.corners[0].odds[[card.rank is rank for card in DECK]]
    return max(lying.confidence, float(of_rank.sum()))


def _sharpness(cards: Sequence[LocatedCard], sight: Sight) -> Vector:
    clearest = [card.corners[0] for card in cards]
    pixels = sight.plane.to_picture(np.reshape([corner.middle for corner in clearest], (-1, 2)))
    return np.asarray(sight.plane.card_px(pixels)[:, 0] * [corner.height for corner in clearest])


def _is_sliver(corner: Corner, pile: Sequence[LocatedCard]) -> bool:
    """Whether another index lies so near, towards this card's centre, that its card covers this."""
    inwards = corner.card_centre - corner.middle
    inwards -= (inwards @ corner.down) * corner.down
    return any(
        other is not corner
        and (step := other.middle - corner.middle) @ inwards > 0
        and np.hypot(*step) < _SLIVER * corner.height
        for card in pile
        for other in card.corners
    )


def _unread(card: LocatedCard) -> LocatedCard:
    return replace(card, card=None)
