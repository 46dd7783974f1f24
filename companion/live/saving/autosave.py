"""Decides when a game goes into the archive."""

import math
from collections.abc import Callable
from functools import partial

from companion.history.archive import Archive, Files
from companion.live.evidence.film import Film
from companion.live.playing.play import FINISH_S, Play
from companion.live.playing.result import deciding_call, game_record
from companion.live.saving.saved import LogWriter, SavedEvening

SAVE_EVERY_S = 2.0
"""A crash loses at most this much of the game's clock."""

EVENING = "table"
"""The setting that holds the players, the rules and the score."""


class Autosave:
    """Writes at every change of a ruling.

    A result's evidence is filed at once, and again when the finish is all on film.
    """

    def __init__(self, archive: Archive, evening: Callable[[Play | None], SavedEvening]) -> None:
        self._archive, self._evening = archive, evening
        self._writer = LogWriter()
        self._game_id: str | None = None
        self._saved_at = -math.inf
        self._written: object = None
        self._filed: object = None

    def remember(self) -> None:
        self._archive.remember(EVENING, self._evening(None).to_json())

    def keep_up(self, play: Play, film: Film, now: float, *, is_last: bool = False) -> None:
        referee, outcome = play.referee, play.referee.outcome
        decisions = [(ruling.call, ruling.decision) for ruling in referee.rulings_with_repeats]
        steps = len(play.race.steps) if outcome else 0
        story = play.id, outcome, decisions, referee.corrections, play.paused, steps
        changed, self._written = story != self._written, story
        if changed:
            self.remember()
        if outcome is None:
            if changed or is_last or now - self._saved_at >= SAVE_EVERY_S:
                self._saved_at, self._filed = now, None
                saved = self._evening(play).to_json()
                self._archive.keep_open(play.id, saved, self._new_lines(play))
            return
        if changed:
            self._archive.record(game_record(play, outcome), self._new_lines(play))
        is_whole = is_last or (now > outcome.at + FINISH_S and film.is_complete)
        filing = play.id, outcome, decisions, referee.corrections, is_whole
        if filing != self._filed:
            self._filed = filing
            self._archive.file_evidence(play.id, _evidence(play, film, is_whole))

    def leave(self, play: Play, film: Film, now: float) -> None:
        """The table has moved on, so an unfinished game is not offered again."""
        if play.referee.outcome:
            self.keep_up(play, film, now, is_last=True)
        else:
            self._archive.discard_open()

    def _new_lines(self, play: Play) -> Callable[[], list[str]]:
        if play.id != self._game_id:
            self._game_id, self._writer = play.id, LogWriter()
        events, play.unsaved = play.unsaved, []
        return partial(self._writer.lines, events)


def _evidence(play: Play, film: Film, with_clips: bool) -> dict[int, Files]:
    """The deciding call's comes first. A result that no call decided follows the last ruling."""
    deciding, rulings = deciding_call(play), play.referee.rulings
    places = sorted(enumerate(rulings, len(play.earlier.calls)), key=lambda p: p[1] is not deciding)
    exhibits = {index: film.exhibit(ruling) for index, ruling in places}
    if deciding is None:
        exhibits = {len(play.earlier.calls) + len(rulings): film.result, **exhibits}
    return {index: partial(e.files, with_clips) for index, e in exhibits.items() if e}
