"""Which of a side's piles were face up in time for its call, and what has become of them."""

import math
from collections import Counter
from dataclasses import replace

from companion.game.cards import Rank
from companion.game.ledger.tally import KnownPile, Lies, Tally, lies_on
from companion.game.piles import PILE_SIZE, Doubt, Pile
from companion.game.referee.timing import Timing

SLAP_S = 0.15
"""A hand hides a place about this long before the pile in it lands."""

UNWATCHED_S = 0.7
"""A pile can be laid in a gap this long between frames, with no hand ever seen over its place."""

RESTING_S = 1.5
"""What has hidden a place for longer before a call may be glare, or cloth that a pile lay on."""

DIM_SHARE = 0.4
"""Of the looks at a side's piles. From above, hands spoil far fewer than this."""


class Arrivals:
    """Once a pile is in time it stays so, however it is lifted, fanned and put back."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._in_time: dict[int, KnownPile] = {}
        self._now: dict[int, KnownPile] = {}
        self._unvouched: set[int] = set()
        self._proven_at: dict[int, float] = {}
        self._held: set[int] = set()
        self._read: set[int] = set()
        self._strays: set[Rank | None] = set()
        self._looks: Counter[bool] = Counter()
        """How often its piles were in view, by whether a corner could not be read."""
        self._blind_at_deadline = False

    def observe(self, tally: Tally, own: list[KnownPile], previous_at: float) -> None:
        deadline, is_first = self._timing.deadline, not self._now
        if previous_at < deadline < tally.at and tally.at - previous_at > UNWATCHED_S:
            self._blind_at_deadline = True
        self._now = {known.id: known for known in own}
        for known in own:
            if known.proven is not None:
                self._proven_at.setdefault(known.id, -math.inf if is_first else tally.at)
            if known.lies is Lies.HELD:
                self._held.add(known.id)
            elif known.is_seen and known.pile.shows_a_face:
                self._looks[known.pile.doubt in (Doubt.UNREAD, Doubt.TOO_FAR)] += 1
            if known.is_seen and known.cards:
                self._read.add(known.id)
            if known.stray and (known.not_up_at or -math.inf) <= deadline:
                self._strays.add(known.rank)
            self._confirm(known)
            if known.id in self._unvouched and known.rank is not None:
                self._take_for_a_lifted_pile(known)
            is_there = known.proven is not None or known.lies is not Lies.AWAY
            if known.id in self._in_time or not (is_there and known.could_be_finished):
                continue
            if known.not_up_at is None or known.not_up_at <= deadline:
                self._in_time[known.id] = known
                was_hidden = self._was_under_a_hand(known)
                if known.first_seen > deadline and (self._blind_at_deadline or not was_hidden):
                    self._unvouched.add(known.id)
            elif known.rank is not None:
                self._take_for_a_lifted_pile(known)

    def is_in_time(self, known: KnownPile) -> bool:
        return known.id in self._in_time

    def came_late(self, known: KnownPile) -> bool:
        """A card that lay against another pile in time may have been the top of this one."""
        return not self.is_in_time(known) and known.rank not in self._strays

    def as_it_came(self, known: KnownPile) -> Pile:
        return self._in_time.get(known.id, known).pile

    def is_vouched_for(self, known: KnownPile) -> bool:
        """False if it was first found late where no hand had been, or on top of another."""
        covers = self._in_time[known.id].covers
        under = self._now.get(covers[0]) if covers and covers[1] > self._timing.deadline else None
        return known.id not in self._unvouched and not (under and under.lies is Lies.STACKED)

    @property
    def count(self) -> int:
        """How many face-up piles the side had in time, at most."""
        return sum(map(_room_in, self._piles))

    @property
    def lifted(self) -> list[KnownPile]:
        """The piles that have left their places since the call, other than for the reveal."""
        return [
            then
            for then in self._piles
            if then.is_finished
            and then.id not in self._held
            and self._proven_at.get(then.id, -math.inf) <= self._timing.grace_ends
            and self._has_left(then)
        ]

    @property
    def are_dim(self) -> bool:
        """Whether the camera is at its limit here, so that it may miss a whole pile."""
        return self._looks[True] > DIM_SHARE * self._looks.total()

    @property
    def may_hide_another(self) -> bool:
        """Whether a pile could have been a stack of two: it is unread, or squared and moved."""
        if any(then.settled and then.id not in self._read for then in self._piles):
            return True
        moved = (
            then
            for then in self._piles
            if self._has_left(then) or self._now[then.id].not_up_at != then.not_up_at
        )
        return any(then.settled and len(then.shown) <= 1 for then in moved)

    def landed_at(self, piles: list[KnownPile]) -> float | None:
        """When the last of these landed, if that was after the grace."""
        arrivals = (self._in_time[known.id] for known in piles if known.id in self._in_time)
        landings = [
            min(known.not_up_at + SLAP_S, known.first_seen)
            for known in arrivals
            if known.not_up_at is not None
        ]
        last = max(landings, default=-math.inf)
        return last if last > self._timing.grace_ends else None

    @property
    def _piles(self) -> list[KnownPile]:
        """Less the glimpses that came to nothing, and those that turned out wrong."""
        return [
            then
            for then in self._in_time.values()
            if self._is_still_counted(then, self._now.get(then.id))
        ]

    def _was_under_a_hand(self, known: KnownPile) -> bool:
        since, timing = known.hidden_from, self._timing
        return since is not None and timing.began - RESTING_S <= since <= timing.deadline

    def _is_still_counted(self, then: KnownPile, now: KnownPile | None) -> bool:
        if now is None or now.lies is Lies.AWAY:
            return then.laid or bool(now and now.proven and now.laid)
        return now.could_be_finished

    def _confirm(self, known: KnownPile) -> None:
        """Cards that were only seen in a hand were not down in time, if they land elsewhere."""
        then = self._in_time.get(known.id)
        if then is None or then.laid or not known.is_seen:
            return
        is_late = known.not_up_at is not None and known.not_up_at > self._timing.deadline
        if not is_late:
            self._in_time[known.id] = known
        elif not lies_on(known.pile.centre, then.pile):
            del self._in_time[known.id]

    def _has_left(self, then: KnownPile) -> bool:
        now = self._now.get(then.id)
        if now is None or (now.lies in (Lies.AWAY, Lies.STACKED) and now.lies is not then.lies):
            return True
        in_heap = sum(other.pile.centre == now.pile.centre for other in self._now.values()) > 1
        return in_heap and not lies_on(now.pile.centre, then.pile)

    def _take_for_a_lifted_pile(self, known: KnownPile) -> None:
        """A pile that could not be read, or was in a heap, cannot be followed by its cards."""
        for then in self._piles:
            is_heap = _room_in(then) > 1
            is_unread = then.rank is None and then.settled and then.id not in self._unvouched
            if is_unread and (is_heap or self._has_left(then)):
                self._unvouched.discard(known.id)
                self._in_time[known.id] = replace(known, not_up_at=then.not_up_at)
                del self._in_time[then.id]
                if is_heap and then.id in self._now:
                    rest = replace(then.pile, cards=then.pile.cards[PILE_SIZE:], doubt=None)
                    self._in_time[then.id] = replace(then, pile=rest)
                return


def _room_in(known: KnownPile) -> int:
    """Piles that touch may have been read as one."""
    return max(1, math.ceil(len(known.pile.cards) / PILE_SIZE))
