"""The ledger as it stands after one frame."""

from dataclasses import dataclass

from companion.game.cards import Rank
from companion.game.facts import Fact
from companion.game.piles import Pile, Point
from companion.game.table import Lies

__all__ = ["KnownPile", "Lies", "Tally"]


@dataclass(frozen=True)
class KnownPile:
    """A side's pile, for as long as it can be followed. Its `id` is never reused.

    `pile` is how it last looked. It came to the table after `not_up_at`, and by `first_seen`.
    """

    id: int
    owner: int
    lies: Lies
    pile: Pile
    first_seen: float
    not_up_at: float | None = None
    rank: Rank | None = None
    proven: Rank | None = None
    settled: bool = False
    """It has lain long enough to be more than a discard."""
    stray: bool = False
    """A single card that lies where it may be the middle's."""
    mixed: bool = False
    doubled: bool = False
    """One of its cards is read in another place too, so that one reading is wrong."""
    across: float = 0.0
    """Puts a side's piles in order, from its players' left."""
    lay: tuple[Point, ...] = ()
    """The outline of its place on the table, even while it is held up."""
    beside: int | None = None
    """The side that it lies at, which is not its owner if it was slid there."""
    shown_at: float | None = None
    """When its four cards were last brought out in a hand."""
    slid: bool = False
    """The camera did not follow it there, so it may be another player's."""

    @property
    def is_seen(self) -> bool:
        return self.lies in (Lies.IN_VIEW, Lies.HELD)

    @property
    def could_be_finished(self) -> bool:
        """Face up, with nothing read in it that four of a kind would not have."""
        return not (self.pile.face_down or self.pile.jokers or self.mixed)

    @property
    def is_finished(self) -> bool:
        """Proven, or laid face up like a finished pile."""
        return self.proven is not None or (
            self.settled and self.could_be_finished and not self.stray
        )


@dataclass(frozen=True)
class Tally:
    """A `blind` frame showed no table. It may have been taken up to `lag_s` before `at`.

    At the sides in `hiding`, a hand covers room enough for a pile.
    """

    at: float
    piles: tuple[KnownPile, ...] = ()
    facts: tuple[Fact, ...] = ()
    hiding: tuple[int, ...] = ()
    blind: bool = False
    lag_s: float = 0.0

    def of(self, side: int) -> list[KnownPile]:
        own = (known for known in self.piles if known.owner == side)
        return sorted(own, key=lambda known: known.across)

    def finished(self, side: int) -> int:
        return sum(known.is_finished for known in self.piles if known.owner == side)

    def proven(self, side: int) -> int:
        return sum(known.proven is not None for known in self.piles if known.owner == side)
