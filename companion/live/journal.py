"""What a session asks to have remembered, and the form in which it comes back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from companion.errors import InputError
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.game.rulings import Outcome
from companion.game.seats import Seating
from companion.live.evidence.exhibits import Exhibit
from companion.live.play import LoggedCall, LoggedCorrection, Progress, Step


class Journal(Protocol):
    """Nothing here may raise: play goes on whether or not it is saved."""

    def remember(self, key: str, value: Any) -> None: ...

    def recall(self, key: str) -> Any: ...

    def keep_open(self, game_id: str, saved: Mapping[str, Any]) -> None:
        """The game is in play. If it was recorded as finished, that is taken back."""

    def open_game(self) -> Mapping[str, Any] | None: ...

    def discard_open(self) -> None: ...

    def record(self, line_up: LineUp, progress: Progress, outcome: Outcome) -> None: ...

    def file_evidence(self, game_id: str, exhibits: Mapping[int, Exhibit]) -> None:
        """The keys index the recorded game's calls."""


@dataclass(frozen=True)
class SavedEvening:
    """Who was playing, how and where, with the game that they were in the middle of, if any."""

    line_up: LineUp
    rules: HouseRules
    seating: Seating
    wins: tuple[int, ...]
    progress: Progress | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Any) -> "SavedEvening | None":
        """None for anything that this version did not write."""
        try:
            line_up = LineUp.of(saved["line_up"]["players"], bool(saved["line_up"]["teams"]))
            spots = [*saved["seating"]["seats"], saved["seating"]["middle"]]
            *seats, middle = ((float(x), float(y)) for x, y in spots)
            wins = tuple(map(int, saved["wins"]))
            if not len(seats) == len(wins) == len(line_up.sides):
                return None
            seating = Seating(tuple(seats), middle, bool(saved["seating"]["placed"]))
            progress = saved["progress"] and _progress(saved["progress"])
            return cls(line_up, HouseRules(**saved["rules"]), seating, wins, progress)
        except (InputError, LookupError, TypeError, ValueError, AttributeError):
            return None


def _progress(saved: Mapping[str, Any]) -> Progress:
    return Progress(
        str(saved["id"]),
        float(saved["started_unix"]),
        float(saved["elapsed_s"]),
        [LoggedCall(**call) for call in saved["calls"]],
        [LoggedCorrection(**correction) for correction in saved["corrections"]],
        [Step(**step) for step in saved["race"]],
        list(map(int, saved["out"])),
    )
