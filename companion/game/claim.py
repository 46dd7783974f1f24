"""Judging one side's piles, frame by frame, from the moment that a call began.

The worst error is to uphold a false claim, and the next is to accuse an honest player. So a claim
stands or falls only on what a frame has shown, and everything else waits.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from companion.game.calls import Call
from companion.game.cards import Card
from companion.game.lineup import Side
from companion.game.ownership import Area, SeatedTable
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard, Verdict
from companion.game.table import TrackedPile
from companion.game.words import counted, listed, number

GRACE_S = 0.5
"""People shout as they slap the last pile down, so it may land this long after the call began."""

MISSING_FOR_S = 0.15
"""A pile must be missing for this long, so that one poor frame accuses nobody."""

HIDING_SAMPLES = 3
"""A card covers six or more of a view's `covered` samples, so fewer than this hide no pile."""

CURRENT_FOR_S = 0.5
"""A recording's last frame still speaks for the table this long after it was taken."""


class Standing(Enum):
    WAITING = "waiting"
    TRUE = "true"
    FALSE = "false"


PileFix = Verdict | tuple[Card, ...]
"""The players' word on a pile: its verdict, or the cards that are in it."""


@dataclass(frozen=True)
class CheckedPile:
    """A pile in a claim. It is `hidden` until a frame from the call onwards has shown it."""

    id: int
    pile: Pile
    verdict: Verdict
    since: float
    hidden: bool = False
    corrected: bool = False


@dataclass(frozen=True)
class Finding:
    """How a claim stands, why, and the piles as the frame taken `at` had them."""

    standing: Standing
    reason: str
    piles: tuple[CheckedPile, ...] = ()
    at: float | None = None


class Claim:
    """One side's claim to have finished. Once true or false it stays so, unless corrected."""

    def __init__(self, call: Call, side: Side) -> None:
        self.side = side
        self.finding = Finding(Standing.WAITING, "Waiting for the camera to see the piles.")
        self.swapped = False
        """Whether a pile's cards changed after the grace. Advice only: it rules nothing."""
        self._began = call.at
        self._deadline = call.at + call.error_s + GRACE_S
        self._table: SeatedTable | None = None
        self._fixes: Mapping[int, PileFix] = {}
        self._shown: dict[int, Pile] = {}
        self._in_time: dict[int, Pile] = {}
        self._cards_after_grace: set[Card] = set()
        self._seen_mismatch: Finding | None = None
        self._short_since: float | None = None

    def observe(self, table: SeatedTable) -> None:
        """Take the next frame. Of those before the call, only the last matters."""
        if self.finding.standing is not Standing.WAITING:
            return
        if self._table is not None and self._table.at < self._began <= table.at:
            self._note_in_time(self._table.seats[self.side.index])
        self._table = table
        if table.at >= self._began:
            self.finding = self._judge(table)

    def correct(self, fixes: Mapping[int, PileFix]) -> None:
        """Judge the same frame again with the players' word on some piles, by their ids."""
        if fixes == self._fixes:
            return
        self._fixes, self._seen_mismatch = fixes, None
        if self._table is not None and self._table.at >= self._began:
            self.finding = self._judge(self._table)

    def close(self) -> None:
        """No more frames will come, so nothing that was seen wrong can be put right."""
        if self.finding.standing is not Standing.WAITING or self._table is None:
            return
        if 0 < self._began - self._table.at <= CURRENT_FOR_S:
            self.finding = self._judge(self._table)
        if self.finding.standing is Standing.WAITING and self._seen_mismatch:
            self.finding = self._seen_mismatch

    def _judge(self, table: SeatedTable) -> Finding:
        seat = table.seats[self.side.index]
        self._shown |= {tracked.id: tracked.pile for tracked in seat.piles if tracked.seen}
        self._note_in_time(seat)
        piles = tuple(map(self._check, seat.piles))
        self._note_mismatch(piles, table.at)

        grace_is_over = table.at > self._deadline
        if self._seen_mismatch and (grace_is_over or self._fixes):
            return self._seen_mismatch
        if grace_is_over:
            self._note_cards(piles)
            if early := self._why_early(table, seat):
                return Finding(Standing.FALSE, f"Too early: {early}.", piles, table.at)
        if wanted := self._what_is_wanted(table, piles):
            return Finding(Standing.WAITING, wanted, piles, table.at)
        cards = {seen.card for checked in piles for seen in checked.pile.cards}
        self.swapped = not self._fixes and not self._cards_after_grace <= cards
        reason = f"All {number(len(piles))} piles are four of a kind."
        return Finding(Standing.TRUE, reason, piles, table.at)

    def _check(self, tracked: TrackedPile) -> CheckedPile:
        pile, fix = tracked.pile, self._fixes.get(tracked.id)
        if fix is None:
            hidden = tracked.id not in self._shown or not _alike(self._shown[tracked.id], pile)
            return CheckedPile(tracked.id, pile, pile.verdict, tracked.since, hidden)
        if isinstance(fix, Verdict):
            return CheckedPile(tracked.id, pile, fix, tracked.since, corrected=True)
        read = {seen.card: seen for seen in pile.cards}
        cards = tuple(read.get(card, SeenCard(card, pile.centre, 0.0, 1.0)) for card in fix)
        pile = Pile(pile.centre, pile.outline, cards)
        return CheckedPile(tracked.id, pile, pile.verdict, tracked.since, corrected=True)

    def _note_in_time(self, seat: Area) -> None:
        """Remember each pile that was up in time: it may be lifted and fanned without penalty."""
        present = {tracked.id for tracked in seat.piles}
        for tracked in seat.piles:
            face_up = tracked.pile.verdict in (Verdict.FOUR_OF_A_KIND, Verdict.UNCLEAR)
            could_be_right = face_up and not tracked.pile.jokers
            if tracked.id in self._in_time or not could_be_right or self._came_late(tracked):
                continue
            for old_id, old in self._in_time.items():
                if old_id not in present and _lies_on(tracked.pile.centre, old):
                    del self._in_time[old_id]
                    break
            self._in_time[tracked.id] = tracked.pile

    def _came_late(self, tracked: TrackedPile) -> bool:
        if tracked.id in self._in_time or tracked.id in self._fixes:
            return False
        return tracked.not_up_at is not None and tracked.not_up_at > self._deadline

    def _note_mismatch(self, piles: tuple[CheckedPile, ...], at: float) -> None:
        """Hold a seen mismatch against the claim, until that pile is seen to have changed."""
        shown = [checked for checked in piles if not checked.hidden]
        wrong = [checked for checked in shown if checked.verdict is Verdict.MISMATCH]
        if sum(c.verdict is Verdict.FOUR_OF_A_KIND for c in piles) >= self.side.piles_needed:
            wrong = []
        if wrong:
            self._seen_mismatch = Finding(Standing.FALSE, _describe_mismatch(wrong[0]), piles, at)
        elif self._seen_mismatch:
            accused = {c.id for c in self._seen_mismatch.piles if c.verdict is Verdict.MISMATCH}
            if accused <= {checked.id for checked in shown}:
                self._seen_mismatch = None

    def _note_cards(self, piles: tuple[CheckedPile, ...]) -> None:
        for checked in piles:
            is_in_doubt = checked.verdict is Verdict.UNCLEAR and not checked.hidden
            if is_in_doubt or (checked.verdict is Verdict.MISMATCH and checked.hidden):
                self._cards_after_grace |= {seen.card for seen in checked.pile.cards}

    def _why_early(self, table: SeatedTable, seat: Area) -> str | None:
        unfixed = [tracked for tracked in seat.piles if tracked.id not in self._fixes]
        backs = sum(tracked.seen and tracked.pile.face_down for tracked in unfixed)
        # Beside a full set of face-up piles, a back is somebody else's, or a phone or a coaster.
        if backs and seat.finished < self.side.piles_needed:
            return f"{counted(backs, 'pile')} {'was' if backs == 1 else 'were'} still face down"

        in_time = _piles_among(list(self._in_time.values()))
        if in_time >= self.side.piles_needed:
            return None
        lifted = in_time - sum(tracked.id in self._in_time for tracked in seat.piles)
        late = [t for t in seat.piles if self._came_late(t) and not t.pile.face_down]
        if sum(tracked.pile.verdict is Verdict.FOUR_OF_A_KIND for tracked in late) > lifted:
            return "a pile came up after the call"

        accounted = len(seat.piles) + max(0, lifted - len(late))
        if accounted >= self.side.piles_needed or not table.view.piles or _could_hide_a_pile(seat):
            self._short_since = None
            return None
        self._short_since = table.at if self._short_since is None else self._short_since
        if table.at - self._short_since < MISSING_FOR_S:
            return None
        return f"only {accounted} of the {self.side.piles_needed} piles were on the table"

    def _what_is_wanted(self, table: SeatedTable, piles: tuple[CheckedPile, ...]) -> str | None:
        """What must happen before the claim can be upheld, or None if nothing."""
        for checked in piles:
            if checked.verdict is Verdict.UNCLEAR and not checked.hidden:
                return f"{(checked.pile.advice or Doubt.TOO_FEW.value).capitalize()}."
        needed = self.side.piles_needed
        if len(piles) > needed:
            return f"There are {counted(len(piles), 'pile')} here. Leave just {number(needed)}."
        if len(piles) < needed or any(checked.hidden for checked in piles):
            return "Hands off, so that the camera can see every pile."
        if any(checked.verdict is not Verdict.FOUR_OF_A_KIND for checked in piles):
            return "Checking the piles."
        if twice := _card_in_two_piles(table, piles):
            return f"The {twice.name} seems to be in two piles. Spread the piles out."
        return None


def _card_in_two_piles(table: SeatedTable, piles: tuple[CheckedPile, ...]) -> Card | None:
    ids = {checked.id for checked in piles}
    claimed = [seen.card for c in piles if not c.corrected for seen in c.pile.cards]
    others = [
        tracked.pile for tracked in table.view.piles if tracked.seen and tracked.id not in ids
    ]
    counts = Counter(claimed + [seen.card for pile in others for seen in pile.cards])
    return next((card for card in claimed if counts[card] > 1), None)


def _could_hide_a_pile(seat: Area) -> bool:
    """Whether a pile that is not accounted for might yet be at this seat."""
    if any(tracked.pile.verdict is Verdict.UNCLEAR for tracked in seat.piles):
        return True
    known = [tracked.pile for tracked in seat.piles] if seat.gaps else []
    elsewhere = [p for p in seat.covered if not any(_lies_on(p, pile) for pile in known)]
    return len(elsewhere) >= HIDING_SAMPLES


def _alike(one: Pile, other: Pile) -> bool:
    cards = [{seen.card for seen in pile.cards} for pile in (one, other)]
    return one.verdict is other.verdict and cards[0] == cards[1]


def _lies_on(point: Point, pile: Pile) -> bool:
    radius = max((math.dist(pile.centre, corner) for corner in pile.outline), default=0.0)
    return math.dist(point, pile.centre) <= radius


def _piles_among(groups: list[Pile]) -> int:
    """How many piles these could be, since piles that touch may have been read as one."""
    count = sum(max(1, math.ceil(len(group.cards) / PILE_SIZE)) for group in groups)
    crowded = [group for group in groups if group.doubt is Doubt.CROWDED]
    return count + (len(crowded) == 1 and len(crowded[0].cards) <= PILE_SIZE)


def _describe_mismatch(checked: CheckedPile) -> str:
    pile = replace(checked.pile, doubt=None)
    if pile.verdict is not Verdict.MISMATCH:
        return "One pile is not four of a kind."
    if not pile.odd_cards:
        return "One pile has a joker in it."
    odd = listed([f"the {seen.card.name}" for seen in pile.odd_cards])
    rank = next(seen for seen in pile.cards if seen not in pile.odd_cards).card.rank.name.lower()
    does = "does" if len(pile.odd_cards) == 1 else "do"
    return f"{odd.capitalize()} {does} not belong with the {rank}{'es' if rank == 'six' else 's'}."
