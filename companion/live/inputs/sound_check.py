"""The sound check: each player shouts in turn, and then the table can try a race."""

import threading

from companion import hearing
from companion.errors import InputError
from companion.game.calls import Call
from companion.live.inputs.hearing_loop import HearingLoop

RACE_S = 2.5
"""Practice calls that begin within this of each other are one race."""

TAKES_WANTED = hearing.TAKES_WANTED


class SoundCheck:
    def __init__(self, hearing_loop: HearingLoop) -> None:
        self.race: tuple[Call, ...] = ()
        self.report: hearing.Report | None = None
        self._hearing_loop = hearing_loop
        self._players: tuple[str, ...] = ()
        self._lock = threading.Lock()

    @property
    def shouting(self) -> str | None:
        """Whose turn it is."""
        listener = self._hearing_loop.listener
        return listener.enrolling if listener else None

    @property
    def race_winner(self) -> str | None:
        return hearing.first_caller(self.race)

    def takes(self, player: str) -> int:
        listener = self._hearing_loop.listener
        return min(listener.voices.count(player), TAKES_WANTED) if listener else 0

    def begin(self, players: tuple[str, ...], again: str | None = None) -> None:
        """Ask each player who is not yet known, and the player named by `again` afresh."""
        listener = self._hearing_loop.listener
        if listener is None:
            raise InputError(self._hearing_loop.problem or "The speech model is not ready yet.")
        with self._lock:
            self._players, self.race = players, ()
            if again is not None:
                listener.voices.forget(again)
            self._next_turn(listener, again)

    def end(self) -> None:
        with self._lock:
            self.race, self.report = (), None
            if listener := self._hearing_loop.listener:
                listener.enrolling = None

    def hear(self, call: Call) -> None:
        with self._lock:
            listener = self._hearing_loop.listener
            if listener and listener.enrolling:
                if self.takes(listener.enrolling) >= TAKES_WANTED:
                    self._next_turn(listener, None)
                    self._hearing_loop.save_voices()
                return
            same_race = [old for old in self.race if abs(old.at - call.at) <= RACE_S]
            if call.player is None or all(old.player != call.player for old in same_race):
                self.race = tuple(sorted([*same_race, call], key=lambda heard: heard.at))

    def _next_turn(self, listener: hearing.Listener, player: str | None) -> None:
        waiting = (name for name in self._players if self.takes(name) < TAKES_WANTED)
        player = player or next(waiting, None)
        self.report = None if player else listener.voices.report(self._players)
        listener.enrolling = player
