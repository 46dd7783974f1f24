"""What the referee says, and what the players may say back."""

from dataclasses import dataclass
from enum import Enum

from companion.game.calls import Call
from companion.game.claim import Finding, PileFix, Standing
from companion.game.lineup import Side


class Decision(Enum):
    WAITING = "waiting"
    WHO = "who"
    """A shout by an unknown voice, while at least one side has finished."""
    UPHELD = "upheld"
    REJECTED = "rejected"
    UNCLEAR = "unclear"
    LATE = "late"
    TOO_CLOSE = "too-close"

    @property
    def is_open(self) -> bool:
        """Whether later calls have to wait behind it."""
        return self in (Decision.WAITING, Decision.WHO, Decision.UNCLEAR, Decision.TOO_CLOSE)


@dataclass(frozen=True)
class Ruling:
    """`number` names the call for the rest of the game. `candidates` answer "who?"."""

    number: int
    call: Call
    decision: Decision
    reason: str
    side: Side | None = None
    finding: Finding | None = None
    candidates: tuple[Side, ...] = ()
    overruled: bool = False

    @property
    def is_proved(self) -> bool:
        """Whether the piles bear the call out, whatever its place in the order."""
        return self.finding is not None and self.finding.standing is Standing.TRUE


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is the caller, or the side's name. Both are None in a draw."""

    side: Side | None
    winner: str | None
    reason: str
    at: float


@dataclass(frozen=True)
class Overrule:
    """The table rules a call itself."""

    number: int
    upheld: bool


@dataclass(frozen=True)
class NameCaller:
    """The table says who called."""

    number: int
    player: str


@dataclass(frozen=True)
class CorrectPile:
    """The table says what is in one of a claim's piles."""

    number: int
    pile_id: int
    fix: PileFix


@dataclass(frozen=True)
class Award:
    """The table gives the game to a player, whatever was called."""

    player: str
    at: float


Correction = Overrule | NameCaller | CorrectPile | Award
