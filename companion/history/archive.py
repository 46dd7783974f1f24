"""Writes to the history on threads of its own, so that no ruling waits for a disk."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache
from typing import Any, Self

from companion.history.records import GameRecord
from companion.history.store import History

PATIENCE_S = 1.0
"""A screen waits this long for a result to be saved, and then shows it anyway."""

log = logging.getLogger(__name__)

Files = Callable[[], Mapping[str, bytes]]
"""Makes one ruling's evidence. It is slow, since it encodes pictures."""


class Archive:
    """Writes happen in the order given. Evidence has its own queue, and holds up no result."""

    def __init__(self, history: History) -> None:
        self.problem: str | None = None
        self.story = lru_cache(maxsize=1)(history.story)
        self._history = history
        self._recorded: str | None = None
        self._best: dict[str, GameRecord | None] = {}
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="saving")
        self._filer = ThreadPoolExecutor(1, thread_name_prefix="evidence")
        self._written: list[Future[None]] = []
        self._filing: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()
        self._filer.shutdown()

    def wait(self, timeout_s: float = PATIENCE_S) -> None:
        """Until all but the evidence is written. Hold no lock that a call needs."""
        wait(self._written, timeout_s)

    def remember(self, key: str, value: Any) -> None:
        self._write(lambda: self._history.remember(key, value))

    def recall(self, key: str) -> Any:
        self.wait()
        return self._history.recall(key)

    def open_game(self) -> Mapping[str, Any] | None:
        self.wait()
        return self._history.open_game()

    def game_log(self, game_id: str) -> list[str]:
        self.wait()
        return self._history.game_log(game_id)

    def best_before(self, game_id: str, player: str, piles: int) -> GameRecord | None:
        """The solo game that this one is racing, which stays the same once it is beaten."""
        if game_id not in self._best:
            self._best = {game_id: self._history.best_game(player, piles)}
        return self._best.get(game_id)

    def keep_open(
        self, game_id: str, saved: Mapping[str, Any], events: Callable[[], Sequence[str]]
    ) -> None:
        """The game is in play. If it was recorded as finished, that is taken back."""
        was_recorded, self._recorded = self._recorded == game_id, None
        self._write(lambda: self._history.save_open_game(game_id, saved, events()))
        if was_recorded:
            self._write(lambda: self._history.withdraw_game(game_id))

    def discard_open(self) -> None:
        self._write(self._history.discard_open_game)

    def record(self, game: GameRecord, events: Callable[[], Sequence[str]]) -> None:
        self._recorded = game.id
        self._write(lambda: self._history.save_game(game, events()))

    def file_evidence(self, game_id: str, evidence: Mapping[int, Files]) -> None:
        """The keys index the recorded game's rulings. They are filed in the order given."""

        def file(index: int, files: Files) -> None:
            if self._history.keeps_evidence:
                self._history.save_evidence(game_id, index, files())

        self._filing = [self._filer.submit(self._guarded, file, *each) for each in evidence.items()]

    def wait_for_evidence(self, timeout_s: float = PATIENCE_S) -> None:
        """Until the first of the evidence last given is on disk."""
        wait(self._filing[:1], timeout_s)

    def _write(self, job: Callable[[], None]) -> None:
        self._written = [self._writer.submit(self._guarded, job)]

    def _guarded(self, job: Callable[..., None], *arguments: object) -> None:
        try:
            job(*arguments)
        except Exception as error:  # Play goes on, whether or not it is saved.
            log.exception("could not save")
            self.problem = f"Something could not be saved: {error}"
