"""Was a side finished when it called? True, false or unknown, from the facts alone.

The worst error is to uphold a false claim, and the next is to accuse an honest player. So each
answer needs facts that prove it, and a lack of facts proves nothing. Facts that prove both leave
the answer unknown.
"""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass

from companion.game.facts import (
    CardElsewhere,
    FaceDown,
    FaceUp,
    Fact,
    Fault,
    FourOfAKind,
    HeldUp,
    Landed,
    Mixed,
)
from companion.game.lineup import Side
from companion.game.referee.timing import Timing

Showing = FourOfAKind | HeldUp


@dataclass(frozen=True)
class Assessment:
    """`showings` are of the side's four of a kind, and `in_time` of those that it had in time."""

    is_true: bool | None
    faults: tuple[Fault, ...]
    showings: tuple[Showing, ...]
    in_time: tuple[Showing, ...]
    down_in_time: Mapping[int, float]
    """The piles that were down in time, each with the earliest that the camera vouches for."""
    landings: tuple[Landed, ...]

    def bare_until(self, landed_at: float) -> float:
        """When the place of a pile was last seen bare, of those that had come by this time."""
        return max((f.after for f in self.landings if f.after <= landed_at), default=-math.inf)


def judge(
    facts: Iterable[Fact], side: Side, timing: Timing, callers: Set[int] = frozenset()
) -> Assessment:
    """`callers` are the sides whose calls are waiting."""
    own = [fact for fact in facts if fact.side == side.index]
    faults = tuple(f for f in own if isinstance(f, Fault) and _tells_against(f, timing))
    lay = (f for f in own if isinstance(f, FaceUp) and _lay_in_time(f, timing))
    down = {fact.pile: fact.down_by for fact in sorted(lay, key=lambda fact: -fact.down_by)}
    showings = tuple(
        fact
        for fact in own
        if isinstance(fact, FourOfAKind)
        or (isinstance(fact, HeldUp) and _is_the_callers(fact, timing, callers))
    )
    piles_down = set(down)
    in_time = tuple(
        showing
        for showing in showings
        if showing.since <= timing.grace_ends and piles_down & _likeliest(showing)
    )
    ranks = {showing.rank for showing in in_time}
    piles = {pile for showing in in_time for pile in piles_of(showing)} & piles_down
    is_proven = min(len(ranks), len(piles)) >= side.piles_needed
    is_true = None if is_proven == bool(faults) else is_proven
    landings = tuple(fact for fact in own if isinstance(fact, Landed))
    return Assessment(is_true, faults, showings, in_time, down, landings)


def piles_of(showing: Showing) -> set[int]:
    """The pile that it is, or those that it may be."""
    return {showing.pile} if isinstance(showing, FourOfAKind) else set(showing.piles)


def _likeliest(showing: Showing) -> set[int]:
    """A fan is not let off by some other pile, if the one that was lifted for it came late."""
    lifted = showing.lifted if isinstance(showing, HeldUp) else ()
    return set(lifted) or piles_of(showing)


def _lay_in_time(pile: FaceUp, timing: Timing) -> bool:
    return pile.down_by <= timing.deadline and (pile.until is None or pile.until > timing.began)


def _tells_against(fault: Fault, timing: Timing) -> bool:
    """Whether it held at a moment when the side had to be finished."""
    match fault:
        case Mixed(since=since, until=until) | CardElsewhere(since=since, until=until):
            return since <= timing.deadline and until - timing.lag_s > timing.grace_ends
        case FaceDown(since=since, until=until) | Landed(since=since, after=until):
            return since <= timing.deadline < until - timing.lag_s


def _is_the_callers(fan: HeldUp, timing: Timing, callers: Set[int]) -> bool:
    """A fan hides piles of every side. After a call, only a caller has reason to hold one up."""
    could_be_theirs = fan.side in callers and fan.at > timing.began
    return bool(fan.lifted) or (could_be_theirs and callers.isdisjoint(fan.rivals))
