"""Keeps a live session's journal in the history."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, Self

from companion.game.lineup import LineUp
from companion.game.rulings import Decision, Outcome
from companion.history import CorrectionRecord, GameRecord, History, RaceStep, RulingRecord
from companion.live.evidence.exhibits import Exhibit
from companion.live.play import Progress


class Archive:
    """Results are saved before they are shown. Pictures follow on a thread of their own."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._recorded: str | None = None
        self._filing = ThreadPoolExecutor(1, thread_name_prefix="evidence")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._filing.shutdown()

    def remember(self, key: str, value: Any) -> None:
        self._history.remember(key, value)

    def recall(self, key: str) -> Any:
        return self._history.recall(key)

    def keep_open(self, game_id: str, saved: Mapping[str, Any]) -> None:
        self._history.save_open_game(game_id, saved)
        if self._recorded == game_id:
            self._recorded = None
            self._history.withdraw_game(game_id)

    def open_game(self) -> Mapping[str, Any] | None:
        return self._history.open_game()

    def discard_open(self) -> None:
        self._history.discard_open_game()

    def record(self, line_up: LineUp, progress: Progress, outcome: Outcome) -> None:
        upheld = [call.player for call in progress.calls if call.ruling == Decision.UPHELD.value]
        self._recorded = progress.id
        self._history.save_game(
            GameRecord(
                id=progress.id,
                started_at=progress.started_unix,
                duration_s=progress.elapsed_s,
                sides=tuple(side.players for side in line_up.sides),
                winning_side=outcome.side.index if outcome.side else None,
                winner=outcome.winner if outcome.winner in upheld else None,
                reason=outcome.reason,
                rulings=tuple(RulingRecord(**asdict(call)) for call in progress.calls),
                corrections=tuple(CorrectionRecord(**asdict(c)) for c in progress.corrections),
                race=tuple(RaceStep(**asdict(step)) for step in progress.race),
            )
        )

    def file_evidence(self, game_id: str, exhibits: Mapping[int, Exhibit]) -> None:
        if exhibits and self._history.keeps_evidence:
            self._filing.submit(self._file, game_id, exhibits)

    def _file(self, game_id: str, exhibits: Mapping[int, Exhibit]) -> None:
        for index, exhibit in exhibits.items():
            self._history.save_evidence(game_id, index, exhibit.files())
