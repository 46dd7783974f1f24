"""Decides when a game goes into the journal."""

import math
from collections.abc import Callable

from companion.live.evidence.exhibits import Evidence
from companion.live.journal import Journal, SavedEvening
from companion.live.play import FINISH_S, Play, Progress

SAVE_EVERY_S = 2.0
"""A crash loses at most this much of the game's clock."""

Saver = Callable[[Progress], SavedEvening]


class Autosave:
    """Writes at every change of a ruling, and files the evidence once the finish is all on film."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._saved_at = -math.inf
        self._written: object = None
        self._filed: object = None

    def keep_up(self, play: Play, evidence: Evidence, now: float, saved: Saver) -> None:
        referee, outcome = play.referee, play.referee.outcome
        story = play.id, outcome, [r.decision for r in referee.rulings], referee.corrections
        changed, self._written = story != self._written, story
        if outcome is None:
            if changed or now - self._saved_at >= SAVE_EVERY_S:
                self._saved_at = now
                self._journal.keep_open(play.id, saved(play.progress(now)).to_json())
            return
        if changed:
            self._journal.record(referee.line_up, play.progress(now), outcome)
        if now > outcome.at + FINISH_S and all(e.complete for e in evidence.exhibits.values()):
            self._file(play, evidence)

    def leave(self, play: Play, evidence: Evidence) -> None:
        """The table has moved on, so an unfinished game is not offered again."""
        if play.referee.outcome:
            self._file(play, evidence)
        else:
            self._journal.discard_open()

    def close(self, play: Play, evidence: Evidence, now: float, saved: Saver) -> None:
        """The program is ending, so an unfinished game stays open."""
        self._saved_at = -math.inf
        self.keep_up(play, evidence, now, saved)
        if play.referee.outcome:
            self._file(play, evidence)

    def _file(self, play: Play, evidence: Evidence) -> None:
        if self._filed == self._written:
            return
        self._filed, exhibits = self._written, evidence.exhibits
        rulings = enumerate(play.referee.rulings, play.earlier_calls)
        kept = {index: exhibits[r.number] for index, r in rulings if r.number in exhibits}
        self._journal.file_evidence(play.id, kept)
