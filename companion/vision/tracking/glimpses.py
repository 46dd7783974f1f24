"""Adds up the looks at a held fan, in which a thumb or a glint hides another corner each time."""

from collections import Counter

from companion.game.cards import Rank
from companion.game.piles import PILE_SIZE, SeenCard
from companion.game.table import BEYOND_DOUBT

# About as long as a fan is held up.
_KEPT_S = 3.0
# A pile that a hand has just uncovered can seem to be in it for this long.
_SETTLES_S = 0.4


class Glimpses:
    """`held_at` has when most of each rank's cards were last read in a hand."""

    def __init__(self) -> None:
        self._seen: dict[tuple[float, str], SeenCard] = {}
        self.held_at: dict[Rank, float] = {}

    def completed(self, cards: tuple[SeenCard, ...], at: float) -> tuple[SeenCard, ...]:
        """Three of a kind, with the fourth if two recent looks read it among its own rank."""
        ranks = {seen.card.rank for seen in cards}
        if len(ranks) > 1 or len(cards) < PILE_SIZE - 1:
            return cards
        self._seen = {key: seen for key, seen in self._seen.items() if at - key[0] < _KEPT_S}
        held = (seen.card.rank for (then, _), seen in self._seen.items() if at - then > _SETTLES_S)
        self.held_at |= dict.fromkeys(ranks.intersection(held), at)
        self._seen |= {(at, str(s.card)): s for s in cards if s.confidence >= BEYOND_DOUBT}
        looks = Counter(seen.card for seen in self._seen.values() if seen.card.rank in ranks)
        earlier = {seen.card: seen for seen in self._seen.values() if looks[seen.card] > 1}
        return tuple((earlier | {seen.card: seen for seen in cards}).values())
