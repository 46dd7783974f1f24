"""Decides when a game goes into the archive."""

import math
from collections.abc import Callable
from functools import partial

from companion.game.referee.rulings import Decision
from companion.history.archive import Archive, Files
from companion.live.evidence.exhibits import Exhibit
from companion.live.evidence.film import Film
from companion.live.playing.play import Play
from companion.live.playing.result import deciding_call, game_record
from companion.live.saving.saved import LogWriter, SavedEvening

SAVE_EVERY_S = 2.0
"""A crash loses at most this much of the game's clock."""

EVENING = "table"
"""The setting that holds the players, the rules and the score."""


class Autosave:
    """Writes at every change of a ruling.

    A ruling's picture is filed at once, and again with the clip when that is all on film.
    """

    def __init__(self, archive: Archive, evening: Callable[[Play | None], SavedEvening]) -> None:
        self._archive, self._evening = archive, evening
        self._writer = LogWriter()
        self._game_id: str | None = None
        self._saved_at = -math.inf
        self._written: object = None
        self._filed: dict[int, object] = {}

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
        if outcome is None and (changed or is_last or now - self._saved_at >= SAVE_EVERY_S):
            self._saved_at = now
            self._archive.keep_open(play.id, self._evening(play).to_json(), self._new_lines(play))
        elif outcome and changed:
            self._archive.record(game_record(play, outcome), self._new_lines(play))
        self._file(play, film, is_last)

    def leave(self, play: Play, film: Film, now: float) -> None:
        """The table has moved on, so an unfinished game is not offered again."""
        if play.referee.outcome:
            self.keep_up(play, film, now, is_last=True)
        else:
            self._archive.discard_open()

    def _file(self, play: Play, film: Film, is_last: bool) -> None:
        files: dict[int, Files] = {}
        for index, exhibit in _exhibits(play, film).items():
            with_clip = is_last or exhibit.complete
            verdict = exhibit.finding and (exhibit.finding.truth, exhibit.finding.proof)
            filing = play.id, exhibit.at, verdict, len(play.referee.corrections), with_clip
            if self._filed.get(index) != filing:
                self._filed[index], files[index] = filing, partial(exhibit.files, with_clip)
        if files:
            self._archive.file_evidence(play.id, files)

    def _new_lines(self, play: Play) -> Callable[[], list[str]]:
        if play.id != self._game_id:
            self._game_id, self._writer = play.id, LogWriter()
        events, play.unsaved = play.unsaved, []
        return partial(self._writer.lines, events)


def _exhibits(play: Play, film: Film) -> dict[int, Exhibit]:
    """By place among the stored rulings. A result that no call decided follows the last."""
    deciding, rulings, first = deciding_call(play), play.referee.rulings, len(play.earlier.calls)
    places = sorted(enumerate(rulings, first), key=lambda place: place[1] is not deciding)
    settled = ((index, r) for index, r in places if r.decision is not Decision.WAITING)
    exhibits = {index: film.exhibit(ruling) for index, ruling in settled}
    if deciding is None:
        exhibits = {first + len(rulings): film.result, **exhibits}
    return {index: exhibit for index, exhibit in exhibits.items() if exhibit and exhibit.still}
