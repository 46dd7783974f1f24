"""One game in play: its clock, its referee, its fouls and its race."""

import math
import time
import uuid
from dataclasses import dataclass, field

from companion.errors import InputError
from companion.game.calls import Call
from companion.game.fouls import Foul, FoulKind, FoulWatch
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.game.ownership import SeatedTable
from companion.game.piles import Verdict
from companion.game.referee import Referee
from companion.game.rulings import Award, Correction, NameCaller, Overrule, Ruling

MAX_CALLS = 200
"""In one game. Real games have a handful, and each one costs a little at every frame."""

REPEAT_S = 0.75
"""One player's calls on one input that come nearer than this are a bouncing thumb."""

FINISH_S = 3.0
"""Calls and piles this near the winning call were part of the same finish."""


@dataclass(frozen=True)
class LoggedCall:
    """A ruling as it is reported and stored. `at` is on the game's clock."""

    at: float
    player: str | None
    ruling: str
    reason: str
    via: str


@dataclass
class LoggedCorrection:
    at: float
    text: str
    undone: bool = False


@dataclass(frozen=True)
class Step:
    """From `at` on the game's clock, this side had this many finished piles."""

    at: float
    side: int
    piles: int


@dataclass
class Progress:
    """All that a game needs to be taken up again. The table itself holds the rest."""

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    started_unix: float = field(default_factory=time.time)
    elapsed_s: float = 0.0
    calls: list[LoggedCall] = field(default_factory=list)
    corrections: list[LoggedCorrection] = field(default_factory=list)
    race: list[Step] = field(default_factory=list)
    out: list[int] = field(default_factory=list)


class Play:
    """`starts_at` and every `now` are on the frames' clock."""

    def __init__(
        self, line_up: LineUp, rules: HouseRules, starts_at: float, earlier: Progress | None = None
    ) -> None:
        self._earlier = earlier or Progress()
        self.id = self._earlier.id
        self.starts_at = starts_at
        self.referee = Referee(line_up, rules, (line_up.sides[i] for i in self._earlier.out))
        self.race = list(self._earlier.race)
        self.last_piles: dict[int, tuple[float, float]] = {}
        """For each finished side, the span of the game's clock in which its last pile came up."""
        self._corrections = list(self._earlier.corrections)
        self._foul_watch = FoulWatch(line_up)
        self._fouls: list[Foul] = []
        self._heard: list[Call] = []
        self._pauses: list[tuple[float, float]] = []
        self._paused_at: float | None = None

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def fouls(self) -> list[Foul]:
        return self._fouls + [Foul(FoulKind.SWAP, side) for side in self.referee.swappers]

    @property
    def earlier_calls(self) -> int:
        """How many calls were ruled before the game was resumed."""
        return len(self._earlier.calls)

    def clock_s(self, at: float) -> float:
        """What the game's clock showed at this moment. It stands still in a pause."""
        at = at if self._paused_at is None else min(at, self._paused_at)
        paused_s = sum(max(0.0, min(end, at) - start) for start, end in self._pauses)
        return self._earlier.elapsed_s + max(0.0, at - self.starts_at - paused_s)

    def pause(self, paused: bool, now: float) -> None:
        if paused and self._paused_at is None:
            self._paused_at, self._fouls = now, []
        elif not paused and self._paused_at is not None:
            self._pauses.append((self._paused_at, now))
            self._paused_at = None

    def see(self, table: SeatedTable) -> None:
        is_running = not self.paused and table.at >= self.starts_at
        if is_running:
            self._follow_race(table)
        self.referee.observe(table)
        is_open = is_running and self.referee.outcome is None
        self._fouls = self._foul_watch.observe(table) if is_open else []

    def hear(self, call: Call) -> None:
        """Take a call from a live input, unless it is a repeat or the game was not running."""
        stops = [(-math.inf, self.starts_at), *self._pauses]
        if self._paused_at is not None:
            stops.append((self._paused_at, math.inf))
        if any(start <= call.at < end for start, end in stops):
            return
        same = (old for old in self._heard if (old.player, old.via) == (call.player, call.via))
        if call.player and any(abs(old.at - call.at) < REPEAT_S for old in same):
            return
        if len(self._heard) >= MAX_CALLS:
            raise InputError(
                f"A game takes at most {MAX_CALLS} calls. Name a winner, or deal again."
            )
        self._heard.append(call)
        self.referee.hear(call)

    def tick(self, now: float, heard_until: float) -> None:
        self.referee.heard_until(heard_until)
        limit_s = self.referee.rules.time_limit_s
        if limit_s is not None and (over_s := self.clock_s(now) - limit_s) >= 0:
            self.referee.call_time(now - over_s)

    def correct(self, correction: Correction, now: float) -> None:
        self.referee.correct(correction)
        self._corrections.append(LoggedCorrection(self.clock_s(now), self._in_words(correction)))

    def undo(self) -> None:
        self.referee.undo()
        next(entry for entry in reversed(self._corrections) if not entry.undone).undone = True

    def logged(self, ruling: Ruling) -> LoggedCall:
        call = ruling.call
        at = self.clock_s(call.at)
        return LoggedCall(at, call.player, ruling.decision.value, ruling.reason, call.via.value)

    def progress(self, now: float) -> Progress:
        outcome = self.referee.outcome
        return Progress(
            self.id,
            self._earlier.started_unix,
            self.clock_s(outcome.at if outcome else now),
            [*self._earlier.calls, *map(self.logged, self.referee.rulings)],
            list(self._corrections),
            list(self.race),
            sorted(side.index for side in self.referee.out),
        )

    def _follow_race(self, table: SeatedTable) -> None:
        """After the win, a runner-up's last pile counts, but not the gathering of the cards."""
        outcome = self.referee.outcome
        for side, seat in enumerate(table.seats):
            had = next((step.piles for step in reversed(self.race) if step.side == side), 0)
            counts = outcome is None or (seat.finished > had and table.at < outcome.at + FINISH_S)
            if counts and seat.finished != had:
                self.race.append(Step(self.clock_s(table.at), side, seat.finished))
                self.last_piles.pop(side, None)
                if seat.finished >= self.referee.line_up.sides[side].piles_needed:
                    last = max(seat.piles, key=lambda tracked: tracked.since)
                    earliest = last.since if last.not_up_at is None else last.not_up_at
                    self.last_piles[side] = self.clock_s(earliest), self.clock_s(last.since)

    def _in_words(self, correction: Correction) -> str:
        if isinstance(correction, Award):
            return f"The game was given to {correction.player}."
        if isinstance(correction, NameCaller):
            return f"The caller was named as {correction.player}."
        call = next(r.call for r in self.referee.rulings if r.number == correction.number)
        whose = f"{call.player}'s" if call.player else "An unknown voice's"
        if isinstance(correction, Overrule):
            return f"{whose} call was ruled {'good' if correction.upheld else 'not good'}."
        if isinstance(correction.fix, Verdict):
            right = correction.fix is Verdict.FOUR_OF_A_KIND
            return f"{whose} pile was ruled {'' if right else 'not '}four of a kind."
        return f"{whose} pile was corrected to {' '.join(map(str, correction.fix))}."
