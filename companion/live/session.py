"""An evening's state: set up, deal, count down, play, and deal again."""

import math
import threading
from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from companion.errors import InputError
from companion.game.calls import Call
from companion.game.deal import DealCheck, check_deal
from companion.game.house import HouseRules, Match
from companion.game.lineup import LineUp
from companion.game.ownership import PileOwners, SeatedTable
from companion.game.rulings import Correction, Decision, Ruling
from companion.game.seats import Seating, Spot, seating_from_deal, spot_of
from companion.live.autosave import Autosave
from companion.live.evidence.exhibits import Evidence, SoundBetween
from companion.live.journal import Journal, SavedEvening
from companion.live.play import FINISH_S, Play, Progress
from companion.live.tracked_frames import TrackedFrame

COUNTDOWN_S = 3.0

DEAL_SETTLES_S = 2.0
"""A right deal that has lain this long starts the countdown by itself."""

TABLE_FRESH_S = 2.0
"""An older view than this is from a camera that has stopped, and is not shown as the table."""

REJECTION_SHOWN_S = 6.0
"""Long enough to see why, and to tap if the referee was wrong."""

FIRST_LINE_UP = LineUp(("Player 1", "Player 2"))

_Args = ParamSpec("_Args")
_Result = TypeVar("_Result")


class Phase(Enum):
    SET_UP = "set-up"
    SOUND_CHECK = "sound-check"
    DEAL = "deal"
    COUNTDOWN = "countdown"
    PLAY = "play"
    OVER = "over"


def _locked(
    method: Callable[Concatenate["Session", _Args], _Result],
) -> Callable[Concatenate["Session", _Args], _Result]:
    @wraps(method)
    def locked(self: "Session", /, *args: _Args.args, **kwargs: _Args.kwargs) -> _Result:
        with self.lock:
            return method(self, *args, **kwargs)

    return locked


class Session:
    """Its methods may be called from any thread. Hold `lock` to read several things as one."""

    def __init__(
        self,
        clock: Callable[[], float],
        journal: Journal,
        sound_between: SoundBetween = lambda start, end: None,
    ) -> None:
        self.lock = threading.RLock()
        self.clock = clock
        self.play: Play | None = None
        self.evidence = Evidence(sound_between)
        self.deal: DealCheck | None = None
        self.resumable = SavedEvening.from_json(journal.open_game())
        self._journal = journal
        self._sound_between = sound_between
        self._stage = Phase.SET_UP
        self._table: SeatedTable | None = None
        self._dealt_since: float | None = None
        self._seats_are_set = False
        self._rejected_at: dict[int, float] = {}
        self._autosave = Autosave(journal)
        last = SavedEvening.from_json(journal.recall("table"))
        self.line_up = last.line_up if last else FIRST_LINE_UP
        self.rules = last.rules if last else HouseRules()
        self._owners = PileOwners(self.line_up)
        self._wins = (0,) * len(self.line_up.sides)

    # What the screen shows

    @property
    def phase(self) -> Phase:
        play = self.play
        if play is None:
            return self._stage
        if play.referee.outcome:
            return Phase.OVER
        return Phase.COUNTDOWN if self.clock() < play.starts_at else Phase.PLAY

    @property
    def table(self) -> SeatedTable | None:
        table = self._table
        return table if table and self.clock() - table.at <= TABLE_FRESH_S else None

    @property
    def seating(self) -> Seating:
        """As fractions of the present picture."""
        seating = self._owners.seating
        return seating.as_seen_in(self._table.view) if self._table else seating

    @property
    def match(self) -> Match:
        """With this game counted, once it is over."""
        outcome = self.play.referee.outcome if self.play else None
        side = outcome.side.index if outcome and outcome.side else None
        return Match(self._wins, self.rules.first_to).after(side)

    @property
    def in_focus(self) -> Ruling | None:
        """The call that the table is looking at: the winner, the one in hand, or a fresh miss."""
        rulings = self.play.referee.rulings if self.play else ()
        if self.phase is Phase.OVER:
            won = (ruling for ruling in rulings if ruling.decision is Decision.UPHELD)
            return next(won, rulings[-1] if rulings and self.rules.false_call_loses else None)
        since = self.clock() - REJECTION_SHOWN_S
        fresh = [r for r in rulings if self._rejected_at.get(r.number, -math.inf) > since]
        waiting = [ruling for ruling in rulings if ruling.decision.is_open]
        if waiting and waiting[0].decision is Decision.WAITING:
            # A claim that is already true may be waiting for a rival's piles to be shown.
            return next((r for r in waiting if not r.is_proved), waiting[0])
        return next(iter(waiting), fresh[-1] if fresh else None)

    # Before a game

    @_locked
    def set_up(self, line_up: LineUp, rules: HouseRules) -> None:
        if self.play:
            raise InputError("End this game before changing the players or the rules.")
        if len(line_up.sides) != len(self.line_up.sides):
            self._owners = PileOwners(line_up)
        else:
            self._owners = PileOwners(line_up, self._owners.seating)
        if line_up != self.line_up or rules.first_to != self.rules.first_to:
            self._wins = (0,) * len(line_up.sides)
        self.line_up, self.rules = line_up, rules
        self._table = self._table and self._owners.seat(self._table.view)
        self.deal = None
        self._journal.remember("table", self._saved(None).to_json())

    @_locked
    def go_to(self, stage: Phase) -> None:
        """Leave any game, keeping the names, the seats and the match."""
        if stage not in (Phase.SET_UP, Phase.SOUND_CHECK, Phase.DEAL):
            raise InputError("A game is started from the deal.")
        self._leave_game()
        self._stage, self.deal, self._dealt_since = stage, None, None
        self._seats_are_set = False

    @_locked
    def move_seat(self, side: int | None, to: Spot) -> None:
        """Drag a side's seat, or the middle, to these fractions of the present picture."""
        if side is not None and not 0 <= side < len(self.line_up.sides):
            raise InputError("There is no such seat.")
        if self._table:
            width, height = self._table.view.size_wh
            to = spot_of((to[0] * width, to[1] * height), self._table.view)
        seating = self._owners.seating
        self._owners.seating = (
            seating.with_middle(to) if side is None else seating.with_seat(side, to)
        )
        self._seats_are_set = True

    @_locked
    def reset_seats(self) -> None:
        self._owners = PileOwners(self.line_up)
        self._seats_are_set = False

    @_locked
    def start(self, countdown_s: float = COUNTDOWN_S) -> None:
        if self.phase is Phase.OVER:
            self._leave_game()
        if self.play is None:
            self._begin(countdown_s, None)

    @_locked
    def resume(self) -> None:
        """Take up the game that was open when the program last stopped."""
        saved = self.resumable
        if saved is None:
            raise InputError("There is no game to resume.")
        self.line_up, self.rules, self._wins = saved.line_up, saved.rules, saved.wins
        self._owners, self._table = PileOwners(saved.line_up, saved.seating), None
        self._begin(COUNTDOWN_S, saved.progress)

    @_locked
    def decline_resume(self) -> None:
        if self.resumable:
            self.resumable = None
            self._journal.discard_open()

    # In a game

    @_locked
    def hear(self, call: Call) -> None:
        if self.play is None or call.player not in (None, *self.line_up.players):
            return
        outcome = self.play.referee.outcome
        if outcome is None or call.at <= outcome.at + FINISH_S:
            self.play.hear(call)
            self._keep_up()

    @_locked
    def pause(self, paused: bool) -> None:
        if self.phase is not Phase.PLAY:
            raise InputError("No game is being played.")
        self._playing().pause(paused, self.clock())

    @_locked
    def correct(self, correction: Correction) -> None:
        self._playing().correct(correction, self.clock())
        self._keep_up()

    @_locked
    def undo(self) -> None:
        self._playing().undo()
        self._keep_up()

    # From the camera and the clock

    @_locked
    def see(self, sighting: TrackedFrame) -> None:
        if sighting.first and self._owners.seating.placed:
            self._owners.seating = self.seating
        self._table = self._owners.seat(sighting.view)
        if self.play:
            self.play.see(self._table)
            self.evidence.film(sighting)
            self._keep_up()
        elif self._stage is Phase.DEAL:
            self._check_deal(self._table)

    @_locked
    def tick(self, heard_until: float) -> None:
        """Let time pass. Every call that began before `heard_until` is in."""
        if self.play:
            self.play.tick(self.clock(), heard_until)
            self._keep_up()

    @_locked
    def close(self) -> None:
        """The program is ending. An open game stays open, to be resumed."""
        if self.play:
            self._autosave.close(self.play, self.evidence, self.clock(), self._saved)

    def _playing(self) -> Play:
        if self.play is None:
            raise InputError("No game is being played.")
        return self.play

    def _check_deal(self, table: SeatedTable) -> None:
        if not self._seats_are_set and (
            found := seating_from_deal(table.view, self._owners.seating)
        ):
            owners = PileOwners(self.line_up, found)
            if not check_deal(self.line_up, seated := owners.seat(table.view)).problems:
                self._owners, self._table, table = owners, seated, seated
        self.deal = check_deal(self.line_up, table)
        if self.deal.problems or not all(tracked.seen for tracked in table.view.piles):
            self._dealt_since = None
        elif self._dealt_since is None:
            self._dealt_since = table.at
        elif table.at - self._dealt_since >= DEAL_SETTLES_S:
            self.start()

    def _begin(self, countdown_s: float, earlier: Progress | None) -> None:
        self.play = Play(self.line_up, self.rules, self.clock() + countdown_s, earlier)
        self.resumable, self._rejected_at = None, {}
        self._keep_up()

    def _leave_game(self) -> None:
        if self.play is None:
            return
        match = self.match
        self._wins = match.wins if match.champion is None else (0,) * len(match.wins)
        self._autosave.leave(self.play, self.evidence)
        self.play, self.evidence = None, Evidence(self._sound_between)

    def _saved(self, progress: Progress | None) -> SavedEvening:
        seating = self.seating if self._owners.seating.placed else self._owners.seating
        return SavedEvening(self.line_up, self.rules, seating, self._wins, progress)

    def _keep_up(self) -> None:
        """Bring the evidence and the journal into line with the referee."""
        if self.play is None:
            return
        now, referee = self.clock(), self.play.referee
        self.evidence.collect(referee.rulings, now)
        rejected = [r.number for r in referee.rulings if r.decision is Decision.REJECTED]
        self._rejected_at = {number: self._rejected_at.get(number, now) for number in rejected}
        self._autosave.keep_up(self.play, self.evidence, now, self._saved)
