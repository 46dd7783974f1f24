"""An evening's course: set up, deal, count down, play, and deal again."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum

from companion.errors import InputError
from companion.game.calls import Call
from companion.game.house import HouseRules
from companion.game.ledger.ledger import Ledger
from companion.game.ledger.tally import Tally
from companion.game.lineup import LineUp
from companion.game.log import Event
from companion.game.referee.rulings import Ruling
from companion.game.seating.ownership import SeatedTable
from companion.game.seating.seats import Seating, Spot
from companion.history.archive import Archive
from companion.history.recordings import Recorder
from companion.history.roster import Roster
from companion.language import tr
from companion.live.evidence.film import Film, SoundBetween
from companion.live.hosting import lines
from companion.live.hosting.crier import Crier
from companion.live.hosting.dealing import Dealing
from companion.live.hosting.early_start import EarlyStart
from companion.live.hosting.game import Game
from companion.live.hosting.host import Host
from companion.live.hosting.party import Party
from companion.live.hosting.scoreboard import Scoreboard
from companion.live.hosting.table_watch import Cue, TableWatch
from companion.live.playing.play import Play
from companion.live.playing.progress import Progress
from companion.live.saving import notes
from companion.live.saving.autosave import Autosave
from companion.live.saving.evenings import SavedGame
from companion.live.saving.taping import Taping
from companion.live.session_clock import SessionClock
from companion.live.tracked_frames import TrackedFrame

COUNTDOWN_S = 3.0


class Phase(Enum):
    SET_UP = "set-up"
    SOUND_CHECK = "sound-check"
    DEAL = "deal"
    COUNTDOWN = "countdown"
    PLAY = "play"
    OVER = "over"


class Session:
    """Its methods may be called from any thread. Hold `lock` to read several things as one.

    Frames, calls and ticks come dated by `clock`. All else is on the session's own time, `now`.
    With no `archive`, nothing is kept. `last` is the game before this deal, whose result can still
    be corrected.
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
        self.host = Host()
        self.taping = Taping(recorder)
        self.autosave = Autosave(archive) if archive else None
        self.party = self.autosave.party() if self.autosave else Party(Roster, None, None)
        self._crier = Crier()
        self._time = SessionClock(clock, sound_between)
        self._between_games = Phase.SET_UP
        self._watch = TableWatch(self.line_up)
        if self.autosave and (last := self.autosave.last_game(self._film())):
            self.last, goes_on_at = last
            self.last.cards_have_gone()
            self._time.go_on_from(goes_on_at)
        if self.party.night and not self.resumable:
            self.go_to(Phase.DEAL)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Under the lock, and followed by all that keeps up with the game."""
        with self.lock:
            yield
            self._keep_up()

    # What the screen shows

    def now(self) -> float:
        return self._time.now()

    def own_time(self, at: float) -> float:
        return at + self._time.shift_s

    @property
    def line_up(self) -> LineUp:
        return self.board.line_up

    @property
    def rules(self) -> HouseRules:
        return self.board.rules

    @property
    def board(self) -> Scoreboard:
        """For those at the table, with this game counted once it is over."""
        board, game = self.party.board, self.game
        if game is None:
            return board
        ids = tuple(map(self.party.id_now, game.player_ids))
        return board.seated(game.play.referee.line_up, game.play.referee.rules, ids)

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
        return self._watch.table(self.now())

    @property
    def dealing(self) -> Dealing:
        return self._watch.dealing

    @property
    def resumable(self) -> SavedGame | None:
        return self.autosave.resumable if self.autosave else None

    @property
    def tally(self) -> Tally | None:
        """The latest, however old."""
        if self.play:
            return self.play.tally
        table = self._watch.seats.table
        return Ledger(self.line_up).observe(table) if table else None

    @property
    def seating(self) -> Seating:
        """As fractions of the present picture."""
        return self._watch.seats.seating

    @property
    def in_focus(self) -> Ruling | None:
        return self.game.in_focus(self.now()) if self.game else None

    # Before a game

    def set_up(self, line_up: LineUp, rules: HouseRules, new_match: bool | None = None) -> None:
        with self.changing():
            if self.game:
                raise InputError(tr("End this game before changing the players or the rules."))
            # A stopped game's players may yet come back to their score.
            self.party.set_up(line_up, rules, bool(new_match) if self.resumable else new_match)

    def go_to(self, phase: Phase) -> None:
        """Leave any game, keeping the names, the seats and the match."""
        if phase not in (Phase.SET_UP, Phase.SOUND_CHECK, Phase.DEAL):
            raise InputError(tr("A game is started from the deal."))
        with self.changing():
            self._leave_game()
            self._between_games = phase
            self._watch.await_deal(self.last.to_be_gathered if self.last else None)
            self.host.change_scene()
            if phase is Phase.DEAL:
                self.taping.begin()
            else:
                self.taping.finish()

    def move_seat(self, side: int | None, to: Spot) -> None:
        with self.changing():
            self._watch.seats.move(side, to)
            self._reseat()

    def place_seats(self, seating: Seating | None) -> None:
        """As fractions of the present picture, or with None the default ones."""
        with self.changing():
            if seating is None:
                self._watch.seats.reset()
            else:
                self._watch.seats.place(seating)
            self._reseat()

    def reset_seats(self) -> None:
        self.place_seats(None)

    def hold(self, held: bool) -> None:
        """While a dialog covers the screen, the evening does not move on by itself."""
        self._time.hold(held)

    def start(
        self,
        countdown_s: float = COUNTDOWN_S,
        earlier: Progress | None = None,
        log: Sequence[Event] = (),
    ) -> None:
        """`countdown_s` is negative for a game that has begun already.

        `earlier` and `log` are for a recording that begins part-way through its game.
        """
        with self.changing():
            if self.phase is Phase.OVER:
                self._leave_game()
            if self.game is None:
                self.decline_resume()
                play = Play(self.line_up, self.rules, self.now() + countdown_s, earlier, log)
                self.party.begin_game(play.id)
                film = self._film() if self.autosave else None
                self._begin(Game(play, film, self.board.player_ids, self.party.roster().group))

    def resume(self) -> None:
        """Take up the game that was open when the program last stopped."""
        saved = self.resumable
        if saved is None or self.autosave is None:
            raise InputError(tr("There is no game to resume."))
        countdown_s = 0.0 if saved.progress.paused else COUNTDOWN_S
        game = saved.taken_up(self.autosave.archive, self._film(), countdown_s)
        with self.changing():
            if self.resumable is not saved:
                raise InputError(tr("There is no game to resume."))
            self._time.go_on_from(saved.goes_on_at)
            self.party.board = self.party.board.seated(saved.line_up, saved.rules, saved.player_ids)
            self.party.follow_roster()
            self._watch.take_up(saved.line_up, saved.seating)
            self.autosave.resumable = None
            self.taping.finish()
            self._begin(game)

    def decline_resume(self) -> None:
        with self.changing():
            if self.autosave:
                self.autosave.give_up_stopped_game()

    # In a game

    def playing(self) -> Play:
        if self.play is None:
            raise InputError(tr("No game is being played."))
        return self.play

    def hear(self, call: Call) -> None:
        with self.changing():
            call = replace(call, at=self.own_time(call.at))
            is_player = call.player in (None, *self.line_up.players)
            is_playing_early = self._is_awaiting_deal and self.dealing.early_start.is_suspected
            if is_playing_early and is_player and self.table and not call.faint:
                self._join_in()
            if self.play and is_player and self.play.hear(call, self.now()):
                self.taping.call(self.now(), call)
            elif is_player and not call.faint:
                self.host.on_uncounted(call, self.play, self.now())

    def pause(self, paused: bool) -> None:
        with self.changing():
            if self.phase is not Phase.PLAY:
                raise InputError(tr("No game is being played."))
            self.playing().pause(paused, self.now())
            self.taping.note(self.now(), notes.Paused(paused))

    # From the camera and the clock

    def see(self, frame: TrackedFrame) -> None:
        with self.changing():
            self._see(frame)
        if (game := self.game) and game.film:
            game.film.pack()

    def tick(self, heard_until: float) -> None:
        """Let time pass. Every call that began before `heard_until` is in."""
        with self.changing():
            if self.play:
                self.play.tick(self.now(), self.own_time(heard_until))

    def close(self) -> None:
        """The program is ending. An open game stays open, to be resumed."""
        with self.lock:
            self.taping.finish()
            self._save(is_last=True)

    def _see(self, frame: TrackedFrame) -> None:
        view, game = frame.view.later_by(self._time.shift_s), self.game
        self._watch.seats.see(view, frame.first)
        self.taping.frame(view.at, frame.picture, view.lag_s)
        if self._is_awaiting_deal:
            self._watch.seats.look_for_deal()
        elif game and not game.play.race.steps and self._watch.find_late_deal():
            self._reseat()
        table = self._watch.seats.table
        assert table
        if game:
            game.see(table, frame.picture)
            if game.is_cleared_away(self.now()) and not self._time.is_held:
                self.go_to(Phase.DEAL)
                return
        if self._is_awaiting_deal:
            self._see_the_deal(table)

    @property
    def _is_awaiting_deal(self) -> bool:
        """Also while a result is still on screen, once its cards have gone."""
        if self.game and self.phase is Phase.OVER:
            return self.game.is_off_the_table
        return self.phase is Phase.DEAL

    def _see_the_deal(self, table: SeatedTable) -> None:
        cue = self._watch.cue(table)
        if cue is Cue.EARLY_START:
            self._join_in()
        elif cue is Cue.GOOD_DEAL and self.party.is_ready and not (self.game or self._time.is_held):
            self._watch.seats.fixed = True
            self.start()

    def _join_in(self) -> None:
        """Even behind a dialog, since the players have not waited for it."""
        early = self.dealing.early_start
        if self.party.is_ready and early.dealt_at is not None:
            self._watch.seats.fixed = self._watch.seats.fixed or early.was_right
            self.start(countdown_s=early.dealt_at - self.now())
            self.host.announce(lines.JOINING_IN)

    def _film(self) -> Film:
        return Film(self._time.sound_between)

    def _reseat(self) -> None:
        if self.play:
            self.play.ledger.reseat()
            self.taping.note(self.now(), notes.Seated(self._watch.seats.to_keep))

    def _begin(self, game: Game) -> None:
        self.game, self.last = game, None
        self.dealing.early_start = EarlyStart()
        self.host.change_scene()
        self.taping.start(game.play, self.now())
        self._reseat()

    def _leave_game(self) -> None:
        game = self.game
        if game is None:
            return
        if game.play.referee.outcome:
            self._save(is_last=True)
            self.last, self.games_played = game, self.games_played + 1
            self.party.call_up()
        elif self.autosave:
            self.autosave.archive.discard_open()
        self.game = None
        self._watch.sit_down(self.line_up)

    def _save(self, *, is_last: bool = False) -> None:
        if self.autosave and self.game:
            seating = self._watch.seats.to_keep
            self.autosave.keep_game(self.party, self.game, seating, self.now(), is_last=is_last)
        elif self.autosave:
            self.autosave.keep_party(self.party)
        elif self.play:
            self.play.unsaved.clear()

    def _keep_up(self) -> None:
        now, game = self.now(), self.game
        self._watch.sit_down(self.line_up)
        if game:
            game.keep_up(now)
            self.party.follow(game.play.id, self.board, game.play.referee.outcome)
            self.host.on_game(self.board, game.play, self.in_focus, now)
            self._crier.on_game(self.party)
            self.taping.keep_up(game.play, now)
        elif self._between_games is Phase.DEAL:
            self._crier.on_deal(self.host, self.party)
            self.host.on_deal(self.board, self.dealing, self.table, now)
        self._save()
