"""Whether a pile could have been mended after the call, with a card that was never read."""

import math

from companion.game.cards import Card, Rank
from companion.game.ledger.tally import KnownPile, Lies, Tally, lies_on
from companion.game.piles import PILE_SIZE, Pile
from companion.game.referee.timing import Timing

SWING_S = 1.0
"""On its way to a low lens, or back from it, a fan hides the middle for less than this."""


class Fetching:
    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._read_in_the_middle: set[Card] = set()
        self._by_the_middle: dict[Rank | None, Pile] = {}
        """The side's unproven piles that may each be just a card of the middle."""
        self._unread: list[Pile] = []
        self._fan_at, self._reached_at = -math.inf, math.inf
        self._proven_by_then: set[Rank | None] = set()

    def observe(self, tally: Tally, own: list[KnownPile]) -> None:
        if tally.at <= self._timing.grace_ends:
            return
        for known in own:
            if known.lies is Lies.IN_VIEW and known.astride and known.proven is None:
                self._by_the_middle.setdefault(known.rank, known.pile)
        middle = tally.of(None)
        in_view = (known for known in middle if known.lies is Lies.IN_VIEW)
        self._read_in_the_middle.update(*(known.cards for known in in_view))
        if tally.fan_held:
            self._fan_at = tally.at
            if tally.at - self._reached_at <= SWING_S:
                self._reached_at = math.inf
        elif tally.at < self._reached_at and self._is_a_reach(tally):
            self._reached_at, self._proven_by_then = tally.at, {known.proven for known in own}
        self._unread = [known.pile for known in middle if known.is_on_table and not known.cards]

    def may_have_mended(self, known: KnownPile) -> bool:
        lay = self._by_the_middle.get(known.proven)
        if lay is not None and not lies_on(lay.centre, known.pile):
            return True
        return math.isfinite(self._reached_at) and known.proven not in self._proven_by_then

    def _is_a_reach(self, tally: Tally) -> bool:
        """Once the middle's four cards have been read, taking one is a proof in itself."""
        is_after = tally.at > max(self._timing.deadline, self._fan_at + SWING_S)
        is_unread = len(self._read_in_the_middle) < PILE_SIZE
        return is_after and is_unread and (tally.hand_in_middle or self._has_lost_a_card(tally))

    def _has_lost_a_card(self, tally: Tally) -> bool:
        lying = [known.pile for known in tally.piles if known.is_on_table]
        return any(not any(lies_on(old.centre, now) for now in lying) for old in self._unread)
