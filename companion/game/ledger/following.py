"""Telling which known piles a group of cards is, now that they may have been moved or squared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.game.cards import Card
from companion.game.ledger.groups import Group
from companion.game.ledger.tally import KnownPile, Lies, lies_on
from companion.game.lineup import Side
from companion.game.piles import PILE_SIZE, Pile

SLIDE_S = 3.0
"""An unproven pile that turns up at another seat later than this went there card by card."""

TO_THE_LENS_S = 3.0
"""A pile is fanned and held up within this of being lifted."""

LIFTED_S = 15.0
"""An unproven pile is looked for this long after it was lifted: time to fan it and hold it up."""

GLIMPSE_S = 0.5
"""What was seen for less than this may have been cards on their way."""


@dataclass(eq=False)
class Trail:
    """A known pile, and what is needed to find it again.

    `track` is the tracker's id for its group. `steady` is what it showed when last wholly read.
    """

    known: KnownPile
    track: int | None
    seen_at: float
    on_table_at: float
    steady: frozenset[Card] = frozenset()
    stirred_at: float = -math.inf
    lying: KnownPile | None = None
    """How it lay, while it is held up."""

    def note(self, at: float) -> None:
        """The pile lies at this moment as `known` says."""
        if self.known.is_seen:
            self.seen_at = at
        if self.known.is_seen or self.known.is_on_table:
            self.on_table_at = at


def members(group: Group, trails: list[Trail], loose: list[Trail], at: float) -> list[Trail]:
    """The sides' piles that show in this group, one for each rank. `loose` ones may have moved."""
    found = []
    for rank in sorted({card.rank for card in group.cards}, key=lambda rank: rank.value):
        home = [t for t in trails if t.known.rank is rank and is_at_home(t, group)]
        moved = [t for t in loose if t.known.rank is rank and _may_have_moved(t, group, at)]
        if candidates := [*home, *moved]:
            found.append(max(candidates, key=lambda trail: trail.known.proven is not None))
    return found


def lifted_for(
    fan: Group, trails: list[Trail], sides: Sequence[Side], caller: int | None, at: float
) -> Trail | None:
    """The side's pile that a fan at the lens is: it shows the same card, or else was unread."""
    ranks = {card.rank for card in fan.cards}
    if len(fan.cards) != PILE_SIZE or (len(ranks) > 1 and fan.tracked.pile.doubt):
        return None
    missing = [
        trail
        for trail in trails
        if trail.known.owner is not None and trail.known.lies is not Lies.IN_VIEW
        if trail.known.could_be_finished and (trail.known.laid or trail.known.settled)
    ]
    same = [trail for trail in missing if trail.known.shown & fan.cards]
    if len(ranks) > 1:
        # A proven pile's card in a mixed fan has left its pile.
        same = [trail for trail in same if trail.known.proven is None]
        return same[0] if len(same) == 1 else None
    is_known = any(trail.known.proven in ranks for trail in trails)
    unread = [] if is_known else [trail for trail in missing if not trail.known.pile.cards]
    holders = _holders([t for t in unread if _is_bare(t.known.pile, trails)], caller, at)
    holder = next((s for s in sides if {s.index} == holders and _lacks_a_rank(s, trails)), None)
    theirs = [trail for trail in unread if holder and trail.known.owner == holder.index]
    return max(same or theirs, key=_likely_lifted, default=None)


def _likely_lifted(trail: Trail) -> tuple[bool, bool, bool, float]:
    """A glimpse may be no pile. The hand hides the one that it lifts before any other."""
    known = trail.known
    has_lain = trail.seen_at - known.first_seen >= GLIMPSE_S
    return known.proven is not None, has_lain, known.lies is Lies.AWAY, -trail.seen_at


def _holders(gone: list[Trail], caller: int | None, at: float) -> set[int | None]:
    """A fan hides piles of every side. It is the caller's, unless only another just lifted one."""
    since = -math.inf if caller is None else at - TO_THE_LENS_S
    lifters = {t.known.owner for t in gone if t.known.lies is Lies.AWAY and t.seen_at >= since}
    return {caller} if caller is not None and (caller in lifters or not lifters) else lifters


def _lacks_a_rank(side: Side, trails: list[Trail]) -> bool:
    """Once each of its piles has shown a card, what else seems to be one is none."""
    own = (t.known for t in trails if t.known.owner == side.index and not t.known.astride)
    return len({known.rank for known in own if known.is_finished}) < side.piles_needed


def _is_bare(place: Pile, trails: list[Trail]) -> bool:
    return not any(t.known.is_on_table and lies_on(t.known.pile.centre, place) for t in trails)


def note_unread_slides(trails: list[Trail]) -> None:
    """A pile that was never read cannot be followed, but it may be the one that turned up next."""
    lost = [t for t in trails if t.known.lies is Lies.AWAY and not t.known.pile.cards]
    for trail in trails:
        known = trail.known
        places = [known.rival_lost, *(t.known.pile for t in lost if _came_as_it_went(known, t))]
        place = next((each for each in places if each and _is_bare(each, trails)), None)
        if place != known.rival_lost:
            trail.known = replace(known, rival_lost=place)


def _came_as_it_went(known: KnownPile, lost: Trail) -> bool:
    has_come = known.not_up_at is not None and known.owner not in (None, lost.known.owner)
    return has_come and abs(known.first_seen - lost.on_table_at) <= SLIDE_S


def is_at_home(trail: Trail, group: Group | None) -> bool:
    """Whether a side's pile still shows its rank where it was."""
    if group is None or trail.track != group.tracked.id or not group.tracked.seen:
        return False
    return trail.known.owner is not None and bool(group.of_rank(trail.known.rank))


def is_touched_by_strays(trail: Trail, group: Group) -> bool:
    """Whether the group's other cards lie against this pile, and are not in it.

    A wrong pile shows its cards all at once when it is fanned. A stray comes alone.
    """
    if trail.known.proven is not None or group.read > PILE_SIZE:
        return True
    has_lain = trail.known.settled and trail.track == group.tracked.id
    return has_lain and trail.steady < group.cards and group.read == len(trail.steady) + 1


def _may_have_moved(trail: Trail, group: Group, at: float) -> bool:
    known = trail.known
    own = group.of_rank(known.rank)
    is_alone = own == group.cards
    if known.proven is not None:
        # One card alone in the middle, or among others in a hand, has left its pile.
        stays_a_pile = group.seat == known.owner or (is_alone and group.seat is not None)
        return stays_a_pile or len(own) > 1
    if not own & known.shown:
        return False
    if group.seat == known.owner:
        return True
    has_slid = known.settled and is_alone and at - trail.on_table_at <= SLIDE_S
    return has_slid and (group.seat is not None or len(own) > 1)
