"""One pile through time: the looks that it has had, and what they add up to."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterable
from itertools import count

from companion.game.cards import Card
from companion.game.piles import Pile, Verdict
from companion.vision.reading.piles import FoundPile

# Counted on from the clock's milliseconds, so that not even a restart reuses an id.
_IDS = count(time.time_ns() // 1_000_000)
# The looks that are weighed. What only one of this many looks read was a misreading.
_KEPT_LOOKS = 8
_OUTVOTING_LOOKS = 3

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
        self, found: FoundPile, earlier: Iterable[Card] = (), before: "Tally | None" = None
    ) -> None:
        """`earlier` cards were read at this place before the change, and second a new reading.

        So do the looks `before` it, if they said the very same.
        """
        self.found = found
        self.count = self.agreeing = self._missed = 0
        self.confirmed: frozenset[Card] = frozenset()
        self._looks: deque[tuple[_Saying, FoundPile]] = deque(maxlen=_KEPT_LOOKS)
        self._votes = Counter(earlier)
        self._said_before: Counter[_Saying] = Counter()
        if before:
            self._said_before[_saying(before.found.pile)] = min(before.agreeing, _KEPT_LOOKS)
        self.add(found)

    @property
    def outvoted(self) -> bool:
        """Whether the pile itself was a misreading."""
        return self.agreeing == 1 and not self.confirmed and self._missed >= _OUTVOTING_LOOKS - 1

    def add(self, look: FoundPile, *, whole: bool = True) -> None:
        """A look that is not `whole` grouped the cards otherwise, and speaks for them alone."""
        self.count += 1
        self._votes.update(_freshly_read(look))
        if whole:
            self._looks.append((_saying(look.pile), look))
        said = self._said_before + Counter(saying for saying, _ in self._looks)
        lone = -1 if len(self._looks) >= _OUTVOTING_LOOKS else 0.5

        def support(each: tuple[_Saying, FoundPile]) -> tuple[float, bool, int]:
            saying, found = each
            cards = sum(1 if self._votes[card] > 1 else lone for card in saying[1])
            return cards, found.pile.doubt is None, said[saying]

        saying, self.found = max(reversed(self._looks), key=support)
        self.agreeing = said[saying]
        self.confirmed = frozenset(card for card in saying[1] if self._votes[card] > 1)

    def miss(self) -> None:
        self.count += 1
        self._missed += 1

    def move_to(self, found: FoundPile) -> None:
        self.found = found
        self._looks.clear()
        self._looks.append((_saying(found.pile), found))


def _saying(pile: Pile) -> _Saying:
    return pile.verdict, cards_of(pile)


def _freshly_read(found: FoundPile) -> list[Card]:
    """A pooled look also repeats indices that only one earlier look found. Those do not count."""
    if all(corner.looks == 1 for corner in found.corners):
        return list(cards_of(found.pile))
    return [
        seen.card
        for seen in found.pile.cards
        if min(found.corners, key=lambda c: math.dist(c.middle, seen.index_at)).looks > 1
    ]
