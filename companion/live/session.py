"""An evening's course: set up, deal, count down, play, and deal again."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from companion.errors import InputError
from companion.game.calls import Call
from companion.game.house import HouseRules
from companion.game.ledger.ledger import Ledger
from companion.game.ledger.tally import Tally
from companion.game.lineup import LineUp
from companion.game.log import Event
from companion.game.referee.claim import CAMERA_OUT_S
from companion.game.referee.rulings import Award, Correction, Ruling
from companion.game.seating.ownership import SeatedTable
from companion.game.seating.seats import Seating, Spot
from companion.hearing import Sound
from companion.history.archive import Archive
from companion.history.recordings import Recorder
from companion.live.evidence.film import Film, SoundBetween
from companion.live.hosting.dealing import Dealing
from companion.live.hosting.game import Game
from companion.live.hosting.host import Host
from companion.live.hosting.scoreboard import Scoreboard
from companion.live.hosting.seats import Seats
from companion.live.playing.play import TABLE_FRESH_S, Play
from companion.live.playing.progress import Progress
from companion.live.saving import notes
from companion.live.saving.autosave import EVENING, Autosave
from companion.live.saving.saved import SavedEvening, read_log
from companion.live.saving.taping import Taping
from companion.live.tracked_frames import TrackedFrame

COUNTDOWN_S = 3.0

HOLD_S = 5.0
"""A screen renews its hold sooner than this, so one that has been closed holds nothing."""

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


def _changes(
    method: Callable[Concatenate["Session", _Args], _Result],
) -> Callable[Concatenate["Session", _Args], _Result]:
    """Under the lock, and followed by all that keeps up with the game."""

    @wraps(method)
    def locked(self: "Session", /, *args: _Args.args, **kwargs: _Args.kwargs) -> _Result:
        with self.lock:
            result = method(self, *args, **kwargs)
            self._keep_up()
            return result

    return locked


class Session:
    """Its methods may be called from any thread. Hold `lock` to read several things as one.

    Frames, calls and ticks come dated by `clock`. All else is on the session's own time, `now`,
    which goes on from where it stopped when a game is resumed. With no `archive`, nothing is kept.
    `last` is the game before this deal, whose result can still be corrected.
    """

    def __init__(
        self,
        clock: Callable[[], float],
        archive: Archive | None = None,
        sound_between: SoundBetween = lambda start, end: None,
        recorder: Recorder | None = None,
    ) -> None:
        self.lock = threading.RLock()
        self.clock = clock
        self.game: Game | None = None
        self.last: Game | None = None
        self.games_played = 0
        self.dealing = Dealing()
        self.host = Host()
        self.taping = Taping(recorder)
        self.resumable = SavedEvening.from_json(archive and archive.open_game())
        self._archive = archive
        self._autosave = archive and Autosave(archive, self._saved)
        self._sound_between = sound_between
        self._between_games = Phase.SET_UP
        self._shift_s = 0.0
        self._held_until = -math.inf
        self._board = _board_of(SavedEvening.from_json(archive and archive.recall(EVENING)))
        self._seats = Seats(self.line_up)

    # What the screen shows

    def now(self) -> float:
        return self.own_time(self.clock())

    def own_time(self, at: float) -> float:
        return at + self._shift_s

    @property
    def line_up(self) -> LineUp:
        return self._board.line_up

    @property
    def rules(self) -> HouseRules:
        return self._board.rules

    @property
    def board(self) -> Scoreboard:
        """With this game counted, once it is over."""
        outcome = self.play.referee.outcome if self.play else None
        return self._board.after(outcome.side) if outcome else self._board

    @property
    def play(self) -> Play | None:
        game = self.game
        return game.play if game else None

    @property
    def phase(self) -> Phase:
        with self.lock:
            if self.play is None:
                return self._between_games
            if self.play.referee.outcome:
                return Phase.OVER
            return Phase.COUNTDOWN if self.now() < self.play.starts_at else Phase.PLAY

    @property
    def table(self) -> SeatedTable | None:
        """None once the camera has stopped."""
        table = self._seats.table
        return table if table and self.now() - table.at <= TABLE_FRESH_S else None

    @property
    def tally(self) -> Tally | None:
        """The latest, however old."""
        if self.play:
            return self.play.tally
        table = self._seats.table
        return Ledger(self.line_up).observe(table) if table else None

    @property
    def seating(self) -> Seating:
        """As fractions of the present picture."""
        return self._seats.seating

    @property
    def in_focus(self) -> Ruling | None:
        return self.game.in_focus(self.now()) if self.game else None

    # Before a game

    @_changes
    def set_up(self, line_up: LineUp, rules: HouseRules, new_match: bool | None = None) -> None:
        if self.game:
            raise InputError("End this game before changing the players or the rules.")
        rules.check_for(line_up)
        board = self._board.changed(line_up, rules, new_match)
        if board != self._board:
            self._board, self.last, self.dealing.check = board, None, None
            self._seats.seat(line_up)
        if self._autosave:
            self._autosave.remember()

    @_changes
    def go_to(self, phase: Phase) -> None:
        """Leave any game, keeping the names, the seats and the match."""
        if phase not in (Phase.SET_UP, Phase.SOUND_CHECK, Phase.DEAL):
            raise InputError("A game is started from the deal.")
        self._leave_game()
        self._between_games, self._seats.fixed = phase, False
        self.dealing = Dealing(self.last.to_be_gathered if self.last else None)
        self.host.change_scene()
        if phase is Phase.DEAL:
            self.taping.begin()
        else:
            self.taping.finish()

    @_changes
    def move_seat(self, side: int | None, to: Spot) -> None:
        self._seats.move(side, to)
        self._reseat()

    @_changes
    def place_seats(self, seating: Seating | None) -> None:
        """As fractions of the present picture, or with None the default ones."""
        if seating is None:
            self._seats.reset()
        else:
            self._seats.place(seating)
        self._reseat()

    def reset_seats(self) -> None:
        self.place_seats(None)

    def hold(self, held: bool) -> None:
        """While a dialog covers the screen, the evening does not move on by itself."""
        self._held_until = self.clock() + HOLD_S if held else -math.inf

    @_changes
    def start(self, countdown_s: float = COUNTDOWN_S, earlier: Progress | None = None) -> None:
        if self.phase is Phase.OVER:
            self._leave_game()
        if self.game is None:
            self.decline_resume()
            self._board = self._board.for_next_game()
            self._begin(countdown_s, earlier)

    def resume(self) -> None:
        """Take up the game that was open when the program last stopped."""
        saved = self.resumable
        if saved is None or saved.progress is None or self._archive is None:
            raise InputError("There is no game to resume.")
        self._resume(saved, saved.progress, read_log(self._archive.game_log(saved.progress.id)))

    @_changes
    def decline_resume(self) -> None:
        if self.resumable and self._archive:
            self.resumable = None
            self._archive.discard_open()

    # In a game

    @_changes
    def hear(self, call: Call) -> None:
        call = replace(call, at=self.own_time(call.at))
        is_player = call.player in (None, *self.line_up.players)
        if self.play and is_player and self.play.hear(call, self.now()):
            self.taping.call(self.now(), call)

    @_changes
    def pause(self, paused: bool) -> None:
        if self.phase is not Phase.PLAY:
            raise InputError("No game is being played.")
        self._playing().pause(paused, self.now())
        self.taping.note(self.now(), notes.Paused(paused))

    @_changes
    def correct(self, correction: Correction) -> None:
        play = self._correctable()
        rulings, outcome = play.referee.rulings_with_repeats, play.referee.outcome
        if isinstance(correction, Award) and outcome:
            correction = replace(correction, at=outcome.at)
        play.correct(correction, self.now())
        self.reopen()
        self.taping.correction(self.now(), correction, rulings)

    @_changes
    def end_on_piles(self) -> None:
        self.correct(self._playing().on_piles(self.now()))

    @_changes
    def undo(self) -> None:
        self._correctable().undo(self.now())
        self.reopen()
        self.taping.note(self.now(), notes.Undone())

    @_changes
    def reopen(self) -> None:
        """Go back from the deal to the result before it."""
        self._correctable()
        if self.game is None and self.last:
            self.game, self.last = self.last.reopened(), None
            self._board, self.games_played = self.game.board_before, self.games_played - 1
            self.taping.reopen()

    @_changes
    def forget_result(self, game_id: str | None) -> None:
        """A finished game has been deleted or, with None, all have. Nothing more is shown of it."""
        if self.phase is Phase.OVER and game_id in (None, self._playing().id):
            self.go_to(Phase.DEAL)
        if self.last and game_id in (None, self.last.play.id):
            self.last = None

    # From the camera and the clock

    def see(self, frame: TrackedFrame) -> None:
        self._see(frame)
        if (game := self.game) and game.film:
            game.film.pack()

    @_changes
    def tick(self, heard_until: float) -> None:
        """Let time pass. Every call that began before `heard_until` is in."""
        if self.play:
            self.play.tick(self.now(), self.own_time(heard_until))

    def close(self) -> None:
        """The program is ending. An open game stays open, to be resumed."""
        with self.lock:
            self.taping.finish()
            if self.game and self.game.film and self._autosave:
                self._autosave.keep_up(self.game.play, self.game.film, self.now(), is_last=True)

    @_changes
    def _see(self, frame: TrackedFrame) -> None:
        view, game = frame.view.later_by(self._shift_s), self.game
        self._seats.see(view, frame.first)
        self.taping.frame(view.at, frame.picture)
        is_dealing = game is None and self._between_games is Phase.DEAL
        if (is_dealing or (game and not game.play.race.steps)) and self._seats.look_for_deal():
            self._seats.fixed = game is not None and self._seats.is_dealt()
            self._reseat()
        table = self._seats.table
        assert table
        if game:
            game.see(table, frame.picture)
            if game.is_cleared_away(self.now()) and self.clock() >= self._held_until:
                self.go_to(Phase.DEAL)
            return
        is_dealt = is_dealing and self.dealing.see(self.line_up, table)
        if is_dealt and self.clock() >= self._held_until:
            self._seats.fixed = True
            self.start()

    @_changes
    def _resume(self, saved: SavedEvening, progress: Progress, log: Sequence[Event]) -> None:
        if self.resumable is not saved:
            raise InputError("There is no game to resume.")
        # The camera was out for a time that no call is waited through.
        self._shift_s = progress.at + 2 * CAMERA_OUT_S - self.clock() if progress.clock else 0.0
        self._board = Scoreboard(saved.line_up, saved.rules, saved.wins)
        self._seats = Seats(saved.line_up)
        self._seats.place(saved.seating)
        self.taping.finish()
        self._begin(0.0 if progress.paused else COUNTDOWN_S, progress, log)

    def _playing(self) -> Play:
        if self.play is None:
            raise InputError("No game is being played.")
        return self.play

    def _correctable(self) -> Play:
        return self.last.play if self.last and self.game is None else self._playing()

    def _reseat(self) -> None:
        if self.play:
            self.play.ledger.reseat()
            self.taping.note(self.now(), notes.Seated(self._seats.to_keep))

    def _begin(
        self, countdown_s: float, earlier: Progress | None, log: Sequence[Event] = ()
    ) -> None:
        play = Play(self.line_up, self.rules, self.now() + countdown_s, earlier, log)
        film = Film(self._own_sound) if self._archive else None
        self.game, self.last, self.resumable = Game(play, film, self._board), None, None
        self.host.change_scene()
        self.taping.start(play, self.now())
        self._reseat()

    def _leave_game(self) -> None:
        game = self.game
        if game is None:
            return
        if self._autosave and game.film:
            self._autosave.leave(game.play, game.film, self.now())
        if game.play.referee.outcome:
            self.last, self.games_played = game, self.games_played + 1
        self._board, self.game = self.board.for_next_game(), None

    def _own_sound(self, start: float, end: float) -> Sound | None:
        sound = self._sound_between(start - self._shift_s, end - self._shift_s)
        return sound and replace(sound, start=self.own_time(sound.start))

    def _saved(self, play: Play | None) -> SavedEvening:
        progress = play.progress(self.now()) if play else None
        board = self.board
        return SavedEvening(board.line_up, board.rules, self._seats.to_keep, board.wins, progress)

    def _keep_up(self) -> None:
        now, game = self.now(), self.game
        if game is None:
            if self._between_games is Phase.DEAL:
                self.host.on_deal(self._board, self.dealing, self.table, now)
            return
        game.keep_up(now)
        self.host.on_game(self.board, game.play, self.in_focus, now)
        self.taping.keep_up(game.play, now)
        if self._autosave and game.film:
            self._autosave.keep_up(game.play, game.film, now)
        else:
            game.play.unsaved.clear()


def _board_of(saved: SavedEvening | None) -> Scoreboard:
    """The last players and rules. Their score is taken up if it was a match's."""
    if saved is None:
        return Scoreboard.fresh(FIRST_LINE_UP, HouseRules())
    if saved.rules.first_to is None:
        return Scoreboard.fresh(saved.line_up, saved.rules)
    return Scoreboard(saved.line_up, saved.rules, saved.wins).for_next_game()
