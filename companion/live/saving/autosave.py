"""Decides when the evening and its game go into the archive, and reads them back."""

import math
import time
from contextlib import suppress
from functools import partial
from typing import Any

from companion.errors import InputError
from companion.game.seating.seats import Seating
from companion.history import GameRecord
from companion.history.archive import Archive
from companion.live.evidence.film import Film
from companion.live.hosting.game import Game
from companion.live.hosting.party import Party
from companion.live.saving.evenings import EVENING, SavedEvening, SavedGame
from companion.live.saving.filing import Filing
from companion.live.saving.saved import LogWriter

SAVE_EVERY_S = 2.0
"""A crash loses at most this much of the game's clock."""


class Autosave:
    """A result and the score that counts it are one write, so no kill can come between them.

    `resumable` is the game that was open when the program last stopped.
    """

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._game: Game | None = None
        self._writer, self._filing = LogWriter(), Filing(archive)
        self._saved_at = -math.inf
        self._game_written: object = None
        self._party_written: object = None
        archive.wait()
        self.resumable = SavedGame.from_json(archive.history.open_game.state())

    # When the program starts

    def give_up_stopped_game(self) -> None:
        if self.resumable:
            self.resumable = None
            self.archive.discard_open()

    def party(self) -> Party:
        """A score that leads to nothing is left behind with its evening."""
        saved, roster = self._evening(), self.archive.history.roster
        board, night = (saved.board, saved.night) if saved else (None, None)
        party = Party(lambda: roster.now, board, night)
        party.slips = saved.slips if saved else {}
        is_going_on = party.night or party.board.rules.first_to or self.resumable
        if saved and not (saved.is_tonight or is_going_on):
            party.board = party.board.new_match()
        self._party_written = party.board, party.night
        return party

    def last_game(self, film: Film) -> tuple[Game, float] | None:
        """Tonight's last finished game, and the time from which the session must go on."""
        evening = self._evening()
        saved = SavedGame.from_json(self.archive.history.open_game.state(finished=True))
        with suppress(InputError):
            if saved and evening and evening.is_tonight:
                game = saved.taken_up(self.archive, film, 0.0)
                return (game, saved.goes_on_at) if game.play.referee.outcome else None
        return None

    # While it runs

    def keep_party(self, party: Party) -> None:
        for key, value in self._changes_to(party).items():
            self.archive.remember(key, value)

    def keep_result(self, party: Party, result: GameRecord) -> None:
        """Of a game at another table."""
        self.archive.record(result, self._changes_to(party))

    def keep_game(
        self, party: Party, game: Game, seating: Seating, now: float, *, is_last: bool = False
    ) -> None:
        """It writes at every change of a ruling, and while play goes on, every few seconds."""
        play, referee, outcome = game.play, game.play.referee, game.play.referee.outcome
        if game is not self._game:
            self._game, self._writer, self._filing = game, LogWriter(), Filing(self.archive)
        decisions = [(ruling.call, ruling.decision) for ruling in referee.rulings_with_repeats]
        steps = len(play.race.steps) if outcome else 0
        story = play.id, outcome, decisions, referee.corrections, play.paused, steps
        is_due = outcome is None and (is_last or now - self._saved_at >= SAVE_EVERY_S)
        if is_due or story != self._game_written:
            self._game_written, self._saved_at = story, now
            events, play.unsaved = play.unsaved, []
            state = SavedGame.of(game, seating, now).to_json()
            lines = partial(self._writer.lines, events)
            self.archive.keep_game(play.id, state, lines, game.record, self._changes_to(party))
        self.keep_party(party)
        if game.film:
            self._filing.keep_up(play, game.film, is_last=is_last)

    def _evening(self) -> SavedEvening | None:
        return SavedEvening.from_json(self.archive.recall(EVENING))

    def _changes_to(self, party: Party) -> dict[str, Any]:
        before, self._party_written = self._party_written, (party.board, party.night)
        if before == self._party_written:
            return {}
        return {EVENING: SavedEvening(party.board, time.time(), party.night, party.slips).to_json()}
