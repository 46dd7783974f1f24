"""What the camera is sure of. Each fact is about one side's pile, and says nothing of any call."""

from dataclasses import dataclass

from companion.game.cards import Rank
from companion.game.piles import SeenCard


@dataclass(frozen=True)
class FaceUp:
    """The pile lay face up from `down_by`, and was next known to be in a hand at `until`.

    Once it has lain as four of a kind, being lifted and put back makes no difference.
    """

    side: int
    pile: int
    down_by: float
    until: float | None = None


@dataclass(frozen=True)
class FourOfAKind:
    """The pile is the four cards of this rank. None has been anywhere else from `since`."""

    side: int
    pile: int
    rank: Rank
    since: float


@dataclass(frozen=True)
class HeldUp:
    """Four of a kind were held up `at` this time, and may be any of these unread piles.

    None of its cards has been anywhere else from `since`. It is surely the side's if only the side
    had `lifted` a pile. Otherwise the fan hid one of them, and one of each of these `rivals`.
    Those of the piles that are not `unseen` seemed to lie there all the while.
    """

    side: int
    piles: tuple[int, ...]
    rank: Rank
    since: float
    at: float
    lifted: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()
    unseen: tuple[int, ...] = ()


@dataclass(frozen=True)
class Mixed:
    """The pile held cards of several ranks, or a joker, from one time until another."""

    side: int
    pile: int
    since: float
    until: float


@dataclass(frozen=True)
class CardElsewhere:
    """From one time until another this card of its rank lay in the middle, or with a rival."""

    side: int
    pile: int
    seen: SeenCard
    in_the_middle: bool
    since: float
    until: float


@dataclass(frozen=True)
class FaceDown:
    """The pile lay face down from one time until another."""

    side: int
    pile: int
    since: float
    until: float


@dataclass(frozen=True)
class Landed:
    """The pile came `after` this time, to a place that had been without one from `since`."""

    side: int
    pile: int
    after: float
    since: float = 0.0


@dataclass(frozen=True)
class Gathered:
    """Most of the side's piles have been swept from their places."""

    side: int


Fault = Mixed | CardElsewhere | FaceDown | Landed
Fact = FaceUp | FourOfAKind | HeldUp | Fault | Gathered
