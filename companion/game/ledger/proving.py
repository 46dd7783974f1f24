"""What shows a pile to be four of a kind, which holds every card of its rank."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from statistics import multimode

from companion.game.cards import Rank
from companion.game.facts import FourOfAKind, HeldUp
from companion.game.ledger.trails import PASSING_S, Elsewhere, Trail, Whereabouts
from companion.game.lineup import Side
from companion.game.piles import PILE_SIZE
from companion.game.table import BEYOND_DOUBT, Taking, TrackedPile

LAYING_S = 3.0
"""A pile that is shown as it is finished is laid within this."""

# A pile is not finished, laid and then shoved across the table within this.
_FINISHING_S = 1.5


@dataclass
class Proofs:
    """`earlier` has the side for which each rank was proven, before the program last stopped.

    Each side may have `taken` an unread card from the middle at some times. `touches` has
    how often each side's arm was seen at each fan.
    """

    stays: Mapping[int, TrackedPile]
    places: Mapping[int, Whereabouts]
    earlier: Mapping[Rank, int]
    taken: Mapping[int, Set[Taking]]
    touches: Mapping[int, Counter[int]]
    _seen: dict[Rank, list[Elsewhere]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        for stay in self.stays.values():
            for sighting in stay.sightings:
                found = Elsewhere(sighting, stay, self.places.get(stay.id))
                self._seen[sighting.seen.card.rank].append(found)
        self._seen = {rank: _believed(self._seen[rank], self.fans(rank)) for rank in Rank}

    def elsewhere(self, rank: Rank, trail: Trail | None = None) -> list[Elsewhere]:
        """Each sighting of a card of this rank, but in this pile or with its four in a hand."""
        if trail:
            fans = self.fans(rank)
            return [each for each in self._seen[rank] if not trail.has(each, fans)]
        return [each for each in self._seen[rank] if not each.is_its_pile_in_a_hand]

    def four_of_a_kind(self, trail: Trail) -> FourOfAKind | None:
        rank = trail.rank
        if rank is None:
            return None
        wholes = (stay for stay in self.stays_of(trail) if stay.rank is rank)
        showings = [stay.together for stay in wholes if stay.together]
        if self.earlier.get(rank) == trail.owner:
            showings.append((-math.inf, -math.inf))
        apart = [each.sighting.until for each in self.elsewhere(rank, trail)]
        showings = [showing for showing in showings if all(showing[1] > at for at in apart)]
        if not showings:
            return None
        # Nothing is known of when a pile that lay mixed was put right.
        place = trail.before and trail.before.mixed and self.places.get(trail.before.id)
        mended = [trail.first.since] if place and place.owner is not None else []
        since = max([*apart, *mended, self.last_taken(trail.owner, min(showings)[0], rank)])
        return FourOfAKind(trail.owner, trail.id, rank, since)

    def held_up(self, trails: Sequence[Trail], sides: Sequence[Side]) -> Iterator[HeldUp]:
        """For the four of a kind that were shown, and that no pile on the table is known to be."""
        # A doubtful card does not make a second pile of a rank.
        sure = {trail.rank for trail in trails if trail.is_surely_read}
        guessed = [t for t in trails if t.rank not in sure and self.four_of_a_kind(t)]
        read = [trail for trail in trails if trail.is_surely_read or trail in guessed]
        ranks = {(trail.owner, trail.rank) for trail in read if trail.rank and not trail.is_stray}
        counts = Counter(owner for owner, _ in ranks)
        unread = [t for t in trails if t.is_face_up and t not in read]
        unread = [t for t in unread if counts[t.owner] < sides[t.owner].piles_needed]
        for rank in Rank:
            fans = self.fans(rank)
            if not fans or any(trail.rank is rank for trail in read):
                continue
            fan, apart = fans[-1], [each.sighting.until for each in self.elsewhere(rank)]
            if any(at >= fan.seen_at for at in apart):
                continue
            near = [t for t in unread if t.owner in self._holders(fan, t)]
            near = [t for t in near if self._last_laid_by(rank) in (None, t.owner)]
            hidden = [t for t in near if any(stay.id in fan.lifted for stay in t.stays)]
            lifted = [t for t in near if t.was_lifted_for(fan)]
            lifted = lifted or [t for t in near if 0 < t.first.since - fan.seen_at < LAYING_S]
            owners = {trail.owner for trail in lifted or hidden}
            for side in sorted(owners):
                piles, unseen = (_ids(each, side) for each in (unread, hidden))
                own, rivals = _ids(lifted, side) if owners == {side} else (), owners - {side}
                since = max([*apart, self.last_taken(side, fans[0].since, rank)])
                yield HeldUp(side, piles, rank, since, fan.since, own, tuple(rivals), unseen)

    def _last_laid_by(self, rank: Rank) -> int | None:
        """The side whose pile it was, if none of it has lain anywhere else since.

        Cards pass from one player to another only by way of the middle.
        """
        lying = (each for each in self.elsewhere(rank) if each.place)
        last = max(lying, key=lambda each: each.sighting.until, default=None)
        if not (last and last.place and last.place.on_a_place and last.among.rank is rank):
            return None
        return last.place.owner if last.sighting.seen.confidence >= BEYOND_DOUBT else None

    def laid_by(self, trail: Trail) -> int:
        """The side that alone had several of its cards in hand just before, or else its place's."""
        came_at = trail.first.since
        alike = (stay for stay in self._in_a_hand(trail.rank) if len(stay.sightings) > 1)
        fans = (fan for fan in alike if 0 < came_at - fan.seen_at < LAYING_S)
        sides = {side for fan in fans for side in self._seen_at(fan) or [trail.owner]}
        return sides.pop() if len(sides) == 1 else trail.owner

    def was_just_finished(self, trail: Trail) -> bool:
        """Whether a card of it lay in the middle so lately that it can have lain nowhere else."""
        others = self.elsewhere(trail.rank, trail) if trail.rank else []
        middle = (other for other in others if other.place and other.place.owner is None)
        loose = (other.sighting for other in middle if other.is_alone_of_its_rank)
        left = (seen.sure_until for seen in loose if seen.sure_until - seen.since >= PASSING_S)
        return any(0 < trail.first.down_by - at < _FINISHING_S for at in left)

    def brought_out_at(self, fan: TrackedPile) -> float:
        """When most of its cards first showed together in a hand, which may have sunk since."""
        cards = {seen.card for seen in fan.pile.cards}
        same = (s for s in self._held if len(cards & s.sighted) >= PILE_SIZE - 1)
        at = fan.since
        for stay in sorted(same, key=lambda stay: -stay.seen_at):
            if stay.seen_at > at - LAYING_S:
                at = min(at, stay.since)
        return at

    def _seen_at(self, fan: TrackedPile) -> list[int]:
        """The sides whose arms were at it, if more than one look says so."""
        touches = self.touches.get(fan.id, Counter())
        return list(touches) if max(touches.values(), default=0) > 1 else []

    def _holders(self, fan: TrackedPile, trail: Trail) -> list[int]:
        """Other arms come and go behind a fan, but the one that holds it stays."""
        return multimode(self.touches.get(fan.id, Counter([trail.owner])).elements())

    def stays_of(self, trail: Trail) -> tuple[TrackedPile, ...]:
        """Where the pile has lain, and each time that the four of its rank were in a hand."""
        return (*trail.stays, *self.fans(trail.rank))

    def fans(self, rank: Rank | None) -> list[TrackedPile]:
        """The four of this rank, each time that they were seen in a hand."""
        return [stay for stay in self._in_a_hand(rank) if stay.together]

    def _in_a_hand(self, rank: Rank | None) -> Iterator[TrackedPile]:
        return (stay for stay in self._held if rank and stay.rank is rank)

    @cached_property
    def _held(self) -> list[TrackedPile]:
        return [stay for stay in self.stays.values() if stay.id not in self.places]

    def last_taken(self, side: int, before: float, rank: Rank | None = None) -> float:
        """A card that left the middle unread may have been the one that completed a pile."""
        times = (t.at for t in self.taken[side] if not (rank and t.rank) or t.rank is rank)
        return max((at for at in times if at < before), default=0.0)


def _ids(trails: Sequence[Trail], side: int) -> tuple[int, ...]:
    return tuple(trail.id for trail in trails if trail.owner == side)


def _believed(sightings: list[Elsewhere], fans: list[TrackedPile]) -> list[Elsewhere]:
    """Each card exists once, so a doubtful reading gives way to a surer one of the same time."""

    def is_outdone(one: Elsewhere) -> bool:
        seen = one.sighting.seen
        return seen.confidence < BEYOND_DOUBT and any(
            other.sighting.seen.confidence > seen.confidence
            and one.sighting.doubles(other.sighting)
            for other in sightings
        )

    lying = (each for each in sightings if not (each.is_a_flicker or each.was_carried_past(fans)))
    return [each for each in lying if not is_outdone(each)]
