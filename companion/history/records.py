"""What is stored about a game. Every `at` is in seconds from the start of play."""

import uuid
from dataclasses import dataclass

Side = tuple[str, ...]
"""One player's name, or a team's two."""


def new_game_id() -> str:
    return uuid.uuid4().hex


def side_name(side: Side) -> str:
    return " & ".join(side)


@dataclass(frozen=True)
class RulingRecord:
    """A call, and the last word on it. `ruling` and `via` are as the JSON spells them."""

    at: float
    player: str | None
    ruling: str
    reason: str
    via: str = "key"


@dataclass(frozen=True)
class CorrectionRecord:
    """Something that the players overruled, in words."""

    at: float
    text: str
    undone: bool = False


@dataclass(frozen=True)
class RaceStep:
    """From this moment on, the side with this index had this many finished piles."""

    at: float
    side: int
    piles: int


@dataclass(frozen=True)
class GameRecord:
    """A finished game.

    `started_at` is Unix time. `winning_side` indexes `sides`, and is None for a draw. `winner` is
    the player whose call won: None if the game ended another way, which sets no best time.
    """

    id: str
    started_at: float
    duration_s: float
    sides: tuple[Side, ...]
    winning_side: int | None
    winner: str | None
    reason: str = ""
    rulings: tuple[RulingRecord, ...] = ()
    corrections: tuple[CorrectionRecord, ...] = ()
    race: tuple[RaceStep, ...] = ()

    @property
    def line_up(self) -> str:
        """Games are comparable only within a line-up, which sets how many piles a side needs."""
        return "Teams" if len(self.sides[0]) > 1 else f"{len(self.sides)} players"

    @property
    def winners(self) -> Side:
        return () if self.winning_side is None else self.sides[self.winning_side]


@dataclass(frozen=True)
class LeaderboardRow:
    """One row of the leaderboard."""

    player: str
    games: int
    wins: int
