"""The referee: takes a game's log, event by event, and says who won and why.

Rulings are worked out afresh from the claims and the table's corrections. So a call that is noticed
late takes its rightful place, and undoing a correction leaves no trace.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.game.house import HouseRules
from companion.game.ledger.tally import Tally
from companion.game.lineup import LineUp, Side
from companion.game.log import MEMORY_S, End, Event, Rejected, Tick, TimeUp, Undo
from companion.game.referee.asking_again import ANSWER_S
from companion.game.referee.claim import Claim
from companion.game.referee.merits import ONE_CALL_S, Case, Merits, TablesWord
from companion.game.referee.order import Judgement, Order
from companion.game.referee.rulings import (
    Award,
    Correction,
    CorrectPile,
    Decision,
    EndOnPiles,
    Outcome,
    Overrule,
    Ruling,
)
from companion.game.referee.timing import GRACE_S, Timing
from companion.language import tr


class Referee:
    """One game."""

    def __init__(self, line_up: LineUp, rules: HouseRules | None = None) -> None:
        self.line_up = line_up
        self.rules = rules or HouseRules()
        self.time_up: TimeUp | None = None
        self._tallies: deque[Tally] = deque()
        self._cases: list[Case] = []
        self._words: list[TablesWord] = []
        self._tick = Tick(-math.inf, -math.inf)
        self._closed = False
        self._judged: Judgement | None = None

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return tuple(ruling for ruling in self._judgement.rulings if not ruling.silent)

    @property
    def rulings_with_repeats(self) -> tuple[Ruling, ...]:
        kept = (r for r in self._judgement.rulings if not (r.silent and r.call.faint))
        return tuple(kept)

    @property
    def outcome(self) -> Outcome | None:
        return self._judgement.outcome

    @property
    def out(self) -> frozenset[Side]:
        return self._judgement.out

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return tuple(word.correction for word in self._words)

    def moments(self, numbers: Iterable[int]) -> set[float]:
        """The frames that these calls' rulings rest on, or could after a correction."""
        return {at for n in numbers for claim in self._cases[n].claims for at in claim.moments}

    def wants(self, event: Event) -> bool:
        """Whether this could change a ruling. Most frames and ticks cannot."""
        waiting = [claim for claim in self._claims() if claim.is_waiting]
        if not isinstance(event, Tick):
            return bool(waiting) or not isinstance(event, Tally)
        times = [Timing.of(case.call).deadline + GRACE_S for case in self._cases]
        times += [case.call.at + ANSWER_S for case in self._cases if case.call.faint]
        times += [self.time_up.at] if self.time_up else []
        is_recent = any(self._tick.heard_until < at for at in times)
        return is_recent or any(not claim.is_unwatched(self._tick.now) for claim in waiting)

    def take(self, event: Event) -> None:
        """Raises InputError, and changes nothing, for a correction or undo that makes no sense."""
        match event:
            case Tally():
                self._observe(event)
            case Call():
                self._hear(event)
            case Rejected(call=call, reason=reason):
                claims = tuple(Claim.rejected(call, side, reason) for side in self.line_up.sides)
                self._cases.append(Case(len(self._cases), call, claims, set(Via)))
            case Tick():
                self._tick = Tick(event.now, max(event.heard_until, self._tick.heard_until))
            case TimeUp():
                self.time_up = self.time_up or event
            case End():
                self._closed, self._tick = True, Tick(self._tick.now, math.inf)
                for claim in self._claims():
                    claim.close()
            case Undo():
                if not self._words:
                    raise InputError(tr("There is nothing to undo."))
                self._words.pop()
            case _:
                self._words.append(self._word(event))
        self._judged = None

    def would_end_the_game(self, ruling: Ruling) -> bool:
        """Whether the game would be over if the table said that this call is not good."""
        words = [*self._words, self._word(Overrule(ruling.number, upheld=False))]
        return self._judge(words, heard_until=math.inf).outcome is not None

    @property
    def _judgement(self) -> Judgement:
        if self._judged is None:
            self._judged = self._judge(self._words, self._tick.heard_until)
        return self._judged

    def _judge(self, words: list[TablesWord], heard_until: float) -> Judgement:
        merits = Merits(self.line_up, self._cases, words, self._tick.now, heard_until, self._closed)
        corrections = tuple(word.correction for word in words)
        order = Order(
            self.line_up, self.rules, corrections, heard_until, self.time_up, self._closed
        )
        return order.judge([merits.ruling(case) for case in self._cases])

    def _claims(self) -> Iterable[Claim]:
        return (claim for case in self._cases for claim in case.claims)

    def _observe(self, tally: Tally) -> None:
        self._tallies.append(tally)
        while self._tallies[0].at < tally.at - MEMORY_S:
            self._tallies.popleft()
        waiting = [case for case in self._cases if self._is_being_shown(case)]
        callers = {self.line_up.side_of(c.call.player).index for c in waiting if c.call.player}
        first_at = min((case.call.at for case in waiting), default=math.inf)
        for case in self._cases:
            for claim in case.claims:
                if case.call.at > first_at and claim.side.index in callers:
                    claim.wait_its_turn(tally.at)
                claim.observe(tally, callers or {claim.side.index})

    def _is_being_shown(self, case: Case) -> bool:
        """Whether its caller has reason to hold piles up."""
        side = case.call.player and self.line_up.side_of(case.call.player)
        has_begun = case.call.at <= self._tallies[-1].at
        return bool(side and has_begun and case.claims[side.index].is_waiting)

    def _hear(self, call: Call) -> None:
        case = next((case for case in self._cases if self._is_same_call(case, call)), None)
        if case is None:
            case = Case(len(self._cases), call, self._open_claims(call))
            self._cases.append(case)
        elif call.at < case.call.at:
            case.call = replace(call, faint=call.faint and case.call.faint)
            case.claims = self._open_claims(call)
        else:
            case.call = replace(case.call, faint=call.faint and case.call.faint)
        case.heard_by.add(call.via)

    def _is_same_call(self, case: Case, call: Call) -> bool:
        if call.player is None or call.via in case.heard_by:
            return False
        is_near = abs(case.call.at - call.at) <= ONE_CALL_S
        return is_near and case.call.player in self.line_up.side_of(call.player).players

    def _open_claims(self, call: Call) -> tuple[Claim, ...]:
        claims = tuple(Claim(call, side) for side in self.line_up.sides)
        before = sum(tally.at < call.at for tally in self._tallies)
        for tally in list(self._tallies)[max(0, before - 1) :]:
            for claim in claims:
                claim.observe(tally)
        return claims

    def _word(self, correction: Correction) -> TablesWord:
        if isinstance(correction, Award | EndOnPiles):
            return TablesWord(correction)
        rulings = self._judgement.rulings
        ruling = next((r for r in rulings if r.number == correction.number), None)
        if ruling is None:
            raise InputError(tr("There is no such call in this game."))
        if isinstance(correction, CorrectPile):
            piles = ruling.finding.piles if ruling.finding else ()
            if correction.pile_id not in (checked.id for checked in piles):
                raise InputError(tr("There is no such pile in that call."))
            claims = self._cases[correction.number].claims
            return TablesWord(correction, shown=tuple(len(claim.findings) - 1 for claim in claims))
        if not isinstance(correction, Overrule):
            return TablesWord(correction)
        if correction.upheld and ruling.side is None:
            raise InputError(tr("Say who called first."))
        repeats = (r for r in rulings if r.silent and r.side == ruling.side and r is not ruling)
        is_rejection = not correction.upheld and ruling.decision is not Decision.REJECTED
        return TablesWord(correction, voids=frozenset(r.number for r in repeats if is_rejection))
