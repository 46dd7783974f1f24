"""The referee: takes calls in the order that they began, and says who won and why.

Rulings are worked out afresh from the calls, what the frames showed and the players' corrections.
So a call that is noticed late takes its rightful place, and undoing a correction leaves no trace.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.game.claim import Claim, Standing
from companion.game.house import HouseRules
from companion.game.lineup import LineUp, Side
from companion.game.ownership import SeatedTable
from companion.game.rulings import (
    Award,
    Correction,
    CorrectPile,
    Decision,
    NameCaller,
    Outcome,
    Overrule,
    Ruling,
)
from companion.game.words import counted, listed

MEMORY_S = 8.0
"""Frames are kept this long, which is well over the time that any input takes to notice a call."""

COUNTS_FOR_S = 2.0
"""At the time limit, an older frame than this is from a camera that has stopped."""

ONE_CALL_S = 1.0
"""A side's shout and press that begin this near each other are one call."""


@dataclass
class _Case:
    """A call, and every side's claim as of that moment: the caller may yet be renamed."""

    call: Call
    claims: tuple[Claim, ...]
    heard_by: set[Via] = field(default_factory=set)


class Referee:
    """One game. Show it each frame and each call, and read `rulings` and `outcome`.

    `out` holds the sides that a false call has put out, under that house rule.
    """

    def __init__(
        self, line_up: LineUp, rules: HouseRules | None = None, out: Iterable[Side] = ()
    ) -> None:
        self.out = self._out_before = frozenset(out)
        self.line_up = line_up
        self.rules = rules or HouseRules()
        self.rulings: tuple[Ruling, ...] = ()
        self.outcome: Outcome | None = None
        self.corrections: tuple[Correction, ...] = ()
        self._tables: deque[SeatedTable] = deque()
        self._cases: list[_Case] = []
        self._heard_until = -math.inf
        self._time_up: tuple[float, tuple[int, ...]] | None = None
        self._closed = False

    def observe(self, table: SeatedTable) -> None:
        self._tables.append(table)
        while self._tables[0].at < table.at - MEMORY_S:
            self._tables.popleft()
        for case in self._cases:
            for claim in case.claims:
                claim.observe(table)
        self._rule()

    def hear(self, call: Call) -> int:
        """Take a call, however late it was noticed, and return its number."""
        number = self._same_call(call)
        if number is None:
            number = len(self._cases)
            self._cases.append(_Case(call, self._open_claims(call)))
        elif call.at < self._cases[number].call.at:
            self._cases[number].call = call
            self._cases[number].claims = self._open_claims(call)
        self._cases[number].heard_by.add(call.via)
        self._rule()
        return number

    def heard_until(self, at: float) -> None:
        """Every call that began before `at` is in. Nobody wins while an earlier one could come."""
        self._heard_until = max(self._heard_until, at)
        self._rule()

    def call_time(self, at: float) -> None:
        """The house's time limit has run out: count the finished piles."""
        if self._time_up is None:
            current = self._tables and at - self._tables[-1].at <= COUNTS_FOR_S
            seats = self._tables[-1].seats if current else ()
            self._time_up = at, tuple(seat.finished for seat in seats)
            self._rule()

    def close(self) -> None:
        """The recording has ended: no frame, call or tap will follow."""
        self._closed, self._heard_until = True, math.inf
        for case in self._cases:
            for claim in case.claims:
                claim.close()
        self._rule()

    def correct(self, correction: Correction) -> None:
        if not isinstance(correction, Award):
            if not 0 <= correction.number < len(self._cases):
                raise InputError("There is no such call in this game.")
            if self._caller(correction.number) is None and _needs_a_caller(correction):
                raise InputError("Say who called first.")
        self.corrections += (correction,)
        self._rule()

    def undo(self) -> None:
        """Take back the latest correction."""
        if not self.corrections:
            raise InputError("There is nothing to undo.")
        self.corrections = self.corrections[:-1]
        self._rule()

    @property
    def swappers(self) -> list[Side]:
        """Sides whose cards changed between a call and the sight of their finished piles."""
        named = (ruling for ruling in self.rulings if ruling.decision is Decision.UPHELD)
        return [r.side for r in named if r.side and self._claim(r.number, r.side).swapped]

    def _same_call(self, call: Call) -> int | None:
        if call.player is None:
            return None
        side = self.line_up.side_of(call.player)
        for number, case in enumerate(self._cases):
            near = abs(case.call.at - call.at) <= ONE_CALL_S
            if near and case.call.player in side.players and call.via not in case.heard_by:
                return number
        return None

    def _open_claims(self, call: Call) -> tuple[Claim, ...]:
        claims = tuple(Claim(call, side) for side in self.line_up.sides)
        for table in self._tables:
            for claim in claims:
                claim.observe(table)
        return claims

    def _claim(self, number: int, side: Side) -> Claim:
        return self._cases[number].claims[side.index]

    def _caller(self, number: int) -> str | None:
        named = (c for c in reversed(self.corrections) if isinstance(c, NameCaller))
        heard = self._cases[number].call.player
        return next((c.player for c in named if c.number == number), heard)

    def _rule(self) -> None:
        """Walk the calls in the order that they began, until one wins or has to be waited for."""
        order = sorted(range(len(self._cases)), key=lambda number: self._cases[number].call.at)
        merits = [self._on_its_merits(number) for number in order]
        chosen = self._chosen_by_the_table(merits)
        rulings: list[Ruling] = []
        outcome: Outcome | None = None
        out = set(self._out_before)
        for position, ruling in enumerate(merits):
            ahead = next((earlier for earlier in rulings if earlier.decision.is_open), None)
            if outcome:
                ruling = _because(ruling, Decision.LATE, f"{outcome.winner} had already won.")
            elif chosen and ruling is not chosen and ruling.decision is not Decision.REJECTED:
                ruling = _because(ruling, Decision.LATE, f"The table chose {chosen.call.player}.")
            elif ruling.overruled:
                pass
            elif self._time_up and ruling.call.at > self._time_up[0]:
                ruling = _because(ruling, Decision.LATE, "Time was already up.")
            elif ruling.side in out:
                ruling = _because(ruling, Decision.REJECTED, "A false call had put them out.")
            elif ahead:
                ruling = self._behind(ruling, ahead)
            elif ruling.decision is Decision.UPHELD:
                rivals = [other for other in merits[position + 1 :] if other.side not in out]
                ruling = self._against(ruling, rivals)
            rulings.append(ruling)

            if ruling.decision is Decision.UPHELD and ruling.side:
                winner = ruling.call.player or ruling.side.name
                outcome = Outcome(ruling.side, winner, ruling.reason, ruling.call.at)
            elif not ahead and not chosen and not outcome and self._loses(ruling) and ruling.side:
                out.add(ruling.side)
                outcome = self._last_side_in(out, ruling)
        self.rulings, self.out = tuple(rulings), frozenset(out)
        self.outcome = self._awarded() or outcome or self._on_time(out)

    def _chosen_by_the_table(self, merits: list[Ruling]) -> Ruling | None:
        """Of the calls that the table has upheld, the one that it upheld last."""
        upheld = {r.number: r for r in merits if r.overruled and r.decision is Decision.UPHELD}
        overrules = (c for c in reversed(self.corrections) if isinstance(c, Overrule))
        return next((upheld[c.number] for c in overrules if c.number in upheld), None)

    def _on_its_merits(self, number: int) -> Ruling:
        """The ruling that a call would get if it were the only one."""
        case = self._cases[number]
        call = replace(case.call, player=self._caller(number))
        mine = [c for c in self.corrections if not isinstance(c, Award) and c.number == number]
        for claim in case.claims:
            claim.correct({c.pile_id: c.fix for c in mine if isinstance(c, CorrectPile)})
        if call.player is None:
            ruling = self._unknown_voice(number, call)
        else:
            ruling = self._by_the_piles(number, call, self.line_up.side_of(call.player))
        if mine and isinstance(last_word := mine[-1], Overrule):
            decision = Decision.UPHELD if last_word.upheld else Decision.REJECTED
            reason = (
                f"The table says that the call was {'good' if last_word.upheld else 'not good'}."
            )
            return replace(_because(ruling, decision, reason), overruled=True)
        return ruling

    def _by_the_piles(self, number: int, call: Call, side: Side) -> Ruling:
        finding = self._claim(number, side).finding
        if finding.standing is Standing.WAITING and self._closed:
            reason = "The recording ended before every pile could be read."
            if finding.at is not None:
                reason += f" {finding.reason}"
            return Ruling(number, call, Decision.UNCLEAR, reason, side, finding)
        decision = {
            Standing.WAITING: Decision.WAITING,
            Standing.TRUE: Decision.UPHELD,
            Standing.FALSE: Decision.REJECTED,
        }[finding.standing]
        return Ruling(number, call, decision, finding.reason, side, finding)

    def _unknown_voice(self, number: int, call: Call) -> Ruling:
        claims = self._cases[number].claims
        alive = [claim for claim in claims if claim.finding.standing is not Standing.FALSE]
        finished = tuple(claim.side for claim in alive if claim.finding.standing is Standing.TRUE)
        if not alive:
            return Ruling(number, call, Decision.REJECTED, "Nobody had finished.")
        if len(alive) == 1 and (player := self._owned_up(call, alive[0])):
            return self._by_the_piles(number, replace(call, player=player), alive[0].side)
        if not finished:
            ruling = self._by_the_piles(number, call, alive[0].side)
            return ruling if len(alive) == 1 else replace(ruling, side=None, finding=None)

        ruling = self._by_the_piles(number, call, finished[0])
        names = listed([side.name for side in finished])
        if len(finished) > 1:
            decision = Decision.TOO_CLOSE if self._closed else Decision.WHO
            reason = f"{names} had {'both' if len(finished) == 2 else 'all'} finished. Who shouted?"
            return Ruling(number, call, decision, reason, candidates=finished)
        if not self._closed:
            reason = f"{names} had finished. Was it their shout?"
            return replace(_because(ruling, Decision.WHO, reason), candidates=finished)
        if len(alive) > 1:
            reason = f"{names} had finished, but the voice is unknown and other piles were hidden."
            return _because(ruling, Decision.UNCLEAR, reason)
        reason = f"The voice is unknown, but only {names} had finished. {ruling.reason}"
        return _because(ruling, Decision.UPHELD, reason)

    def _owned_up(self, shout: Call, claim: Claim) -> str | None:
        """The player of this side who pressed with an unknown shout or, if finished, next."""
        since = (case.call for case in self._cases if case.call.at >= shout.at - ONE_CALL_S)
        named = sorted((call for call in since if call.player), key=lambda call: call.at)
        for call in named:
            is_next = call is named[0] and claim.finding.standing is Standing.TRUE
            if call.player in claim.side.players and (is_next or call.at <= shout.at + ONE_CALL_S):
                return call.player
        return None

    def _against(self, ruling: Ruling, later: list[Ruling]) -> Ruling:
        """A true claim wins once no other call can have come first."""
        rivals = [
            other
            for other in later
            if other.side != ruling.side
            and other.decision is not Decision.REJECTED
            and _cannot_be_ordered(ruling.call, other.call)
        ]
        if any(rival.decision is not Decision.WAITING for rival in rivals):
            return _because(ruling, Decision.TOO_CLOSE, "Too close to call. The table decides.")
        if rivals:
            return _because(ruling, Decision.WAITING, "Checking a call made at the same moment.")
        if self._heard_until < ruling.call.at + ruling.call.error_s:
            return _because(ruling, Decision.WAITING, "Making sure that nobody called sooner.")
        return ruling

    def _behind(self, ruling: Ruling, ahead: Ruling) -> Ruling:
        rejected = ruling.decision is Decision.REJECTED
        if ahead.decision is Decision.TOO_CLOSE:
            if not rejected and _cannot_be_ordered(ahead.call, ruling.call):
                return _because(ruling, Decision.TOO_CLOSE, ahead.reason)
            return ruling if rejected else _because(ruling, Decision.LATE, "Others called first.")
        if rejected and self._closed:
            return ruling
        is_level = _cannot_be_ordered(ahead.call, ruling.call)
        if is_level and (rejected or ruling.decision is Decision.WAITING):
            return ruling
        first = ahead.call.player or "Somebody"
        if self._closed:
            reason = f"{first} called first, and the recording ended before that was settled."
            return _because(ruling, Decision.UNCLEAR, reason)
        return _because(ruling, Decision.WAITING, f"{first} called first, and is being checked.")

    def _loses(self, ruling: Ruling) -> bool:
        return (
            self.rules.false_call_loses
            and ruling.decision is Decision.REJECTED
            and ruling.call.player is not None
            and ruling.call.at <= self._heard_until
        )

    def _last_side_in(self, out: set[Side], ruling: Ruling) -> Outcome | None:
        left = [side for side in self.line_up.sides if side not in out]
        if len(left) > 1:
            return None
        reason = f"{ruling.call.player} made a false call, which loses the game."
        return Outcome(left[0], left[0].name, reason, ruling.call.at)

    def _awarded(self) -> Outcome | None:
        award = next((c for c in reversed(self.corrections) if isinstance(c, Award)), None)
        if award is None:
            return None
        side = self.line_up.side_of(award.player)
        return Outcome(side, award.player, f"The table gave the game to {side.name}.", award.at)

    def _on_time(self, out: set[Side]) -> Outcome | None:
        if self._time_up is None or any(ruling.decision.is_open for ruling in self.rulings):
            return None
        at, finished = self._time_up
        if self._heard_until < at:
            return None
        if not finished:
            return Outcome(None, None, "Time is up. Count your finished piles.", at)
        sides = [side for side in self.line_up.sides if side not in out]
        most = max(finished[side.index] for side in sides)
        best = [side for side in sides if finished[side.index] == most]
        names, piles = listed([side.name for side in best]), counted(most, "finished pile")
        if len(best) > 1:
            return Outcome(None, None, f"Time is up, and {names} have {piles} each.", at)
        return Outcome(best[0], names, f"Time is up, and {names} had the most: {piles}.", at)


def _because(ruling: Ruling, decision: Decision, reason: str) -> Ruling:
    return replace(ruling, decision=decision, reason=reason)


def _cannot_be_ordered(one: Call, other: Call) -> bool:
    return abs(one.at - other.at) <= one.error_s + other.error_s


def _needs_a_caller(correction: Correction) -> bool:
    return isinstance(correction, Overrule) and correction.upheld
