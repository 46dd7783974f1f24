"""One side's claim to have finished: it is judged on each frame, until that settles it."""

import math
from collections.abc import Mapping, Set
from dataclasses import replace
from enum import Enum

from companion.game.calls import Call
from companion.game.facts import Gathered
from companion.game.ledger.tally import Tally
from companion.game.lineup import Side
from companion.game.referee import wording
from companion.game.referee.explaining import TRYING_S, explained, looking_again
from companion.game.referee.findings import Finding, PileFix, Truth
from companion.game.referee.judge import Assessment, judge
from companion.game.referee.timing import Timing
from companion.language import recalled

CAMERA_OUT_S = 2.0
"""In a longer gap than this, anything could have been done to the piles."""

CURRENT_FOR_S = 0.5
"""A recording's last frame still speaks for the table this long after it was taken."""

PATIENCE_S = 30.0
"""With no pile proven and no hand lifted for this long, the table has stopped showing them."""

SECOND_LOOK_S = 2.0
"""A fan in the way or a lifted pile can raise a doubt, so one must last this long to be told."""

UNCOVERED_BY_S = 3.0
"""After the deadline. A side that has not shown a full set by then is not taken for a caller."""


class Contention(Enum):
    """Whether the side could be the one that an unknown voice called for."""

    FULL_SET = "full set"
    LANDING = "landing"
    HIDDEN = "hidden"
    NO = "no"


class Claim:
    """Once it stops waiting, no later frame changes it.

    `findings` has each way that it has stood, the latest last.
    """

    def __init__(self, call: Call, side: Side) -> None:
        self.side = side
        self.findings = [Finding(Truth.WAITING, wording.NO_PICTURE_YET)]
        self.contention = Contention.LANDING
        self._timing = Timing.of(call)
        self._before: Tally | None = None
        self._latest: Tally | None = None
        self._seen_at = self._progress_at = self._worded_at = call.at
        self._clearest: tuple[float, Finding] = 0, self.findings[0]
        self._progress = 0
        self._doubted_at = math.inf
        self._asked: dict[float, int] = {}

    @classmethod
    def rejected(cls, call: Call, side: Side, reason: str) -> "Claim":
        claim = cls(call, side)
        claim.findings, claim.contention = [Finding(Truth.FALSE, recalled(reason))], Contention.NO
        return claim

    @property
    def is_waiting(self) -> bool:
        return self.findings[-1].truth is Truth.WAITING

    @property
    def moments(self) -> set[float]:
        """The frames that it rests on, or may come to."""
        findings = (self.findings[-1], self._clearest[1]) if self.is_waiting else self.findings[-1:]
        return {finding.at for finding in findings if finding.at is not None}

    def is_unwatched(self, now: float) -> bool:
        return self.is_waiting and now - self._seen_at > CAMERA_OUT_S

    def finding(self, fixes: Mapping[int, PileFix], fixed_from: int) -> Finding:
        """With the players' word on some piles, given when `findings[fixed_from]` was shown."""
        finding = self.findings[-1]
        for shown in self.findings[fixed_from:] if fixes else ():
            finding = shown.fixed(fixes, self.side.piles_needed)
            if finding.truth is not Truth.WAITING:
                break
        return finding

    def wait_its_turn(self, at: float) -> None:
        """Nobody is asked to show piles while an earlier call is being checked."""
        self._progress_at = at

    def observe(self, tally: Tally, callers: Set[int] = frozenset()) -> None:
        """Take the next frame. Of those before the call, only the last matters."""
        if not self.is_waiting:
            return
        if tally.at < self._timing.began:
            self._before = self._before if tally.blind else tally
        elif self.is_unwatched(tally.at):
            self._freeze(wording.CAMERA_OUT)
        elif not tally.blind:
            self._seen_at, self._latest = tally.at, tally
            self._judge(tally, replace(self._timing, lag_s=tally.lag_s), callers)

    def close(self) -> None:
        """No more frames will come, so a pile that is wrong in the last cannot be put right."""
        last = self._latest or self._before
        if self.is_waiting and last and self._timing.began - last.at <= CURRENT_FOR_S:
            timing = replace(self._timing, lag_s=last.lag_s)
            no_grace = replace(timing, grace_ends=min(timing.grace_ends, last.at - CURRENT_FOR_S))
            is_wrong = judge(last.facts, self.side, no_grace).faults
            self._doubted_at = -math.inf
            self._judge(last, no_grace if is_wrong else timing, frozenset())

    def _judge(self, tally: Tally, timing: Timing, callers: Set[int]) -> None:
        assessment = judge(tally.facts, self.side, timing, callers)
        finding = explained(assessment, tally, self.side, timing, self._asked)
        finding = self._after_a_second_look(finding, tally)
        progress = len(assessment.showings) + len(assessment.down_in_time)
        finding = self._steadied(finding, tally.at, progress > self._progress)
        if finding.reveal and [finding.reveal.pile_id] != [*self._asked.values()][-1:]:
            self._asked[tally.at] = finding.reveal.pile_id
        self._contend(tally, assessment)
        if progress > self._progress:
            self._progress, self._progress_at = progress, tally.at
        patience_s = PATIENCE_S + UNCOVERED_BY_S * (self.side.index in tally.hiding)
        if finding.truth is not Truth.WAITING:
            self._find(finding)
        elif Gathered(self.side.index) in tally.facts:
            self._freeze(wording.GATHERED)
        elif tally.at - self._progress_at > patience_s:
            self._freeze(wording.NOT_ALL_READ)
        else:
            self._find(finding)
            clear = sum(not checked.hidden for checked in finding.piles)
            in_place = clear - sum(not known.is_seen for known in tally.of(self.side.index)) / 2
            if in_place >= self._clearest[0]:
                self._clearest = in_place, self.findings[-1]

    def _after_a_second_look(self, finding: Finding, tally: Tally) -> Finding:
        is_in_doubt = finding.truth is Truth.FROZEN
        self._doubted_at = min(self._doubted_at, tally.at) if is_in_doubt else math.inf
        is_fresh = is_in_doubt and tally.at - self._doubted_at < SECOND_LOOK_S
        return looking_again(finding, tally) if is_fresh else finding

    def _steadied(self, finding: Finding, at: float, is_progress: bool) -> Finding:
        """The same thing is asked for in the same words, for long enough to do as they say."""
        last = self.findings[-1]
        is_next = finding.reveal and last.reveal and finding.reveal.pile_id != last.reveal.pile_id
        is_same = finding.wants_help and last.wants_help and not (is_next or is_progress)
        if is_same and at - self._worded_at < TRYING_S:
            return replace(finding, reason=last.reason)
        if finding.reason != last.reason:
            self._worded_at = at
        return finding

    def _contend(self, tally: Tally, assessment: Assessment) -> None:
        at, timing = tally.at, self._timing
        short = self.side.piles_needed - len(assessment.down_in_time)
        is_late = at > timing.deadline + UNCOVERED_BY_S
        if self.contention is Contention.NO or (is_late and self.contention is Contention.HIDDEN):
            self.contention = Contention.NO
        elif short <= 0:
            self.contention = Contention.FULL_SET
        elif at <= timing.grace_ends and short <= len(self.side.players):
            self.contention = Contention.LANDING
        else:
            could_come = self.side.index in tally.hiding or not timing.is_all_read(at)
            self.contention = Contention.HIDDEN if could_come else Contention.NO

    def _freeze(self, reason: str) -> None:
        self._find(replace(self._clearest[1], truth=Truth.FROZEN, reason=reason, reveal=None))

    def _find(self, finding: Finding) -> None:
        if finding != replace(self.findings[-1], at=finding.at):
            self.findings.append(finding)
