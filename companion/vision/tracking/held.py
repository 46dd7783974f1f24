"""Follows cards that are held up to the lens, from one look to the next."""

from collections.abc import Sequence
from dataclasses import replace

from companion.game.piles import Pile
from companion.game.table import TrackedPile
from companion.vision.tracking.tally import cards_of, new_id, says_the_same

# The pace of looking, once two looks agree or nothing was found.
_LOOK_EVERY_S = 0.25
# A fan is the same fan if it is read again within this time: two looks may miss it.
_KEPT_S = 0.8
# Looks follow each other at once, this many at most, until two agree.
_QUICK_LOOKS = 3


class HeldFans:
    def __init__(self) -> None:
        self._fans: list[tuple[TrackedPile, float]] = []
        self._looked_at = -_LOOK_EVERY_S
        self._quick_looks = 0

    def unsettled(self) -> bool:
        return 0 < self._quick_looks <= _QUICK_LOOKS

    def due(self, at: float) -> bool:
        return self.unsettled() or not 0 <= at - self._looked_at < _LOOK_EVERY_S

    def learn(self, piles: Sequence[Pile], at: float) -> None:
        earlier = [fan for fan in self.piles(at) if not fan.seen]
        read = {card for fan in self.piles(at) if fan.seen for card in cards_of(fan.pile)}
        piles = [pile for pile in piles if not cards_of(pile) & read]
        fans = [_followed(pile, earlier, at) for pile in piles]
        ids = {fan.id for fan in fans}
        self._fans = [(f, t) for f, t in self._fans if f.id not in ids and at - t < _KEPT_S]
        self._fans += [(fan, at) for fan in fans]
        self._looked_at = at
        self._quick_looks = self._quick_looks + 1 if any(fan.looks < 2 for fan in fans) else 0

    def piles(self, at: float) -> tuple[TrackedPile, ...]:
        return tuple(
            replace(fan, seen=read_at == at)
            for fan, read_at in self._fans
            if at - read_at < _KEPT_S
        )


def _followed(pile: Pile, earlier: list[TrackedPile], at: float) -> TrackedPile:
    """Takes the fan that it was before out of `earlier`."""
    cards = cards_of(pile)
    old = next((fan for fan in earlier if cards & cards_of(fan.pile)), None)
    if old is None:
        return TrackedPile(new_id(), pile, True, at)
    earlier.remove(old)
    since, looks = (old.since, old.looks + 1) if says_the_same(old.pile, pile) else (at, 1)
    # Part of a fan would pass for loose cards in a hand, so it is confirmed whole or not at all.
    confirmed = cards if cards <= cards_of(old.pile) else frozenset()
    return TrackedPile(old.id, pile, True, since, None, confirmed, looks)
