"""What the referee says, and what the players may say back."""

from dataclasses import dataclass, replace
from enum import Enum

from companion.game.calls import Call
from companion.game.lineup import Side
from companion.game.referee.findings import Finding, PileFix, Truth


class Decision(Enum):
    WAITING = "waiting"
    WHO = "who"
    """A shout by an unknown voice, where the piles do not say whose it was."""
    UPHELD = "upheld"
    REJECTED = "rejected"
    UNCLEAR = "unclear"
    """The camera cannot settle it, so the table is asked."""
    LATE = "late"
    TOO_CLOSE = "too-close"

    @property
    def is_open(self) -> bool:
        """Whether later calls have to wait behind it."""
        return self in (Decision.WAITING, Decision.WHO, Decision.UNCLEAR, Decision.TOO_CLOSE)


@dataclass(frozen=True)
class Ruling:
    """`number` names the call for the rest of the game. `candidates` answer "who?".

    A call is `silent`, and neither shown nor stored, if it only repeats its side's earlier one, or
    was faint and came to nothing. While it `asks_again`, its reason is a question to the caller.
    """

    number: int
    call: Call
    decision: Decision
    reason: str
    side: Side | None = None
    finding: Finding | None = None
    candidates: tuple[Side, ...] = ()
    overruled: bool = False
    silent: bool = False
    asks_again: bool = False

    @property
    def is_proved(self) -> bool:
        """Whether the piles bear the call out, whatever its place in the order."""
        return self.finding is not None and self.finding.truth is Truth.TRUE

    @property
    def counts_from(self) -> float:
        """When the call began, or when its last pile landed if that was after the grace."""
        landed_at = self.finding.landed_at if self.finding else None
        return self.call.at if landed_at is None else landed_at

    @property
    def may_count_from(self) -> float:
        """Sooner than that, if the landing itself was not seen."""
        unlanded_at = self.finding.unlanded_at if self.finding else None
        return self.call.at if unlanded_at is None else unlanded_at

    def is_level_with(self, other: "Ruling") -> bool:
        """Whether the inputs and the camera leave it open which of the two calls counts first."""
        both = self, other
        gap = max(each.may_count_from for each in both) - min(each.counts_from for each in both)
        return gap <= self.call.error_s + other.call.error_s

    def because(self, decision: Decision, reason: str) -> "Ruling":
        return replace(self, decision=decision, reason=reason, asks_again=False)


class Ending(Enum):
    CALL = "call"
    TIME = "time"
    PILES = "piles"
    AWARD = "award"
    FALSE_CALL = "false-call"


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is the caller, or the side's name. Both are None in a draw."""

    side: Side | None
    winner: str | None
    reason: str
    at: float
    how: Ending = Ending.CALL


@dataclass(frozen=True)
class Overrule:
    """The table rules a call itself."""

    number: int
    upheld: bool


@dataclass(frozen=True)
class CameFirst:
    """The table says which of two calls came first. Its piles must still be right."""

    number: int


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


@dataclass(frozen=True)
class Query:
    """The table doubts that an unknown voice was the finished side's."""

    number: int


@dataclass(frozen=True)
class EndOnPiles:
    """The table ends a stalled game, with each side on this many finished piles."""

    at: float
    finished: tuple[int, ...]
    out: tuple[int, ...] = ()


Correction = Overrule | CameFirst | NameCaller | CorrectPile | Query | Award | EndOnPiles
