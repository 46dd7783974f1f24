"""One pile through time: the looks that it has had, and what they add up to."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterable
from itertools import count

import numpy as np

from companion.game.cards import Card
from companion.game.piles import Pile, SeenCard, Verdict
from companion.vision.reading.piles import FoundPile

# Counted on from the clock's milliseconds, so that not even a restart reuses an id.
_IDS = count(time.time_ns() // 1_000_000)
# The looks that are weighed. What only one of this many looks read was a misreading.
_KEPT_LOOKS = 8
_OUTVOTING_LOOKS = 3
# Only this many looks in a row vote, or a misreading that recurs would in the end be confirmed.
_VOTING_LOOKS = 4
# A card is confirmed by this many votes. A look gives a whole vote only for the confidence that
# misreadings hardly reach, and less below it, so that a doubtful card needs more looks.
_SURE = 2.0
_VOTES = ((0.8, 0.95, 0.99), (0.0, 0.5, 1.0))

_Saying = tuple[Verdict, frozenset[Card]]


def new_id() -> int:
    return next(_IDS)


def cards_of(pile: Pile) -> frozenset[Card]:
    return frozenset(seen.card for seen in pile.cards)


def says_the_same(one: Pile, other: Pile) -> bool:
    return _saying(one) == _saying(other)


class Tally:
    """The looks at a pile since it last changed, and the best supported of them, `found`.

    `agreeing` counts the looks that gave its verdict and cards, and `count` all of them.
    """

    def __init__(
        self, found: FoundPile, earlier: Iterable["Tally"] = (), before: "Tally | None" = None
    ) -> None:
        """What was read `earlier` at this place counts as one look at most, if it is read again.

        The pile's own looks `before` the change count too, if they said the very same.
        """
        self.found = found
        self.count = self.agreeing = self._missed = 0
        self.confirmed: frozenset[Card] = frozenset()
        self._looks: deque[tuple[_Saying, FoundPile]] = deque(maxlen=_KEPT_LOOKS)
        self._votes: deque[dict[Card, float]] = deque(maxlen=_VOTING_LOOKS)
        self._votes.append({card: v for tally in earlier for card, v in tally._as_one_look()})
        self._sure: set[Card] = set()
        self._said_before: Counter[_Saying] = Counter()
        if before:
            self._said_before[_saying(before.found.pile)] = min(before.agreeing, _KEPT_LOOKS)
        self.add(found)

    @property
    def outvoted(self) -> bool:
        """Whether the pile itself was a misreading."""
        return not self.confirmed and self._missed >= (_OUTVOTING_LOOKS - 1) * self.agreeing

    def add(self, look: FoundPile, *, whole: bool = True) -> None:
        """A look that is not `whole` grouped the cards otherwise, and speaks for them alone."""
        self.count += 1
        self._votes.append(_votes_in(look))
        self._sure |= {card for card in cards_of(look.pile) if self._votes_for(card) >= _SURE}
        if whole:
            self._looks.append((_saying(look.pile), look))
        said = self._said_before + Counter(saying for saying, _ in self._looks)
        read = Counter(card for (_, cards), _ in self._looks for card in cards)
        lone = -1 if len(self._looks) >= _OUTVOTING_LOOKS else 0.5

        def support(each: tuple[_Saying, FoundPile]) -> tuple[float, bool, int]:
            saying, found = each
            cards = sum(1 if read[card] > 1 or card in self._sure else lone for card in saying[1])
            return cards, found.pile.doubt is None, said[saying]

        saying, self.found = max(reversed(self._looks), key=support)
        self.agreeing = said[saying]
        self.confirmed = saying[1] & self._sure

    def miss(self) -> None:
        self.count += 1
        self._missed += 1

    def move_to(self, found: FoundPile) -> None:
        self.found = found
        self._looks.clear()
        self._looks.append((_saying(found.pile), found))

    def _votes_for(self, card: Card) -> float:
        return sum(votes.get(card, 0) for votes in self._votes)

    def _as_one_look(self) -> list[tuple[Card, float]]:
        return [
            (card, 1 if card in self._sure else max(votes.get(card, 0) for votes in self._votes))
            for card in cards_of(self.found.pile)
        ]


def _saying(pile: Pile) -> _Saying:
    return pile.verdict, cards_of(pile)


def _votes_in(found: FoundPile) -> dict[Card, float]:
    """What one look counts for, for each of its cards. Four of a kind do not meet by misreading."""
    whole = found.pile.verdict is Verdict.FOUR_OF_A_KIND
    return {
        seen.card: 1 if whole else float(np.interp(seen.confidence, *_VOTES))
        for seen in found.pile.cards
        if _is_fresh(seen, found)
    }


def _is_fresh(seen: SeenCard, found: FoundPile) -> bool:
    """A pooled look also repeats the indices that only one earlier look found."""
    if all(corner.looks == 1 for corner in found.corners):
        return True
    return min(found.corners, key=lambda c: math.dist(c.middle, seen.index_at)).looks > 1
