"""What is surely wrong with a side's piles. Clutter, and a pile that cannot be found, are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from companion.game.cards import Rank
from companion.game.facts import CardElsewhere, FaceDown, Fault, Gathered, Landed, Mixed
from companion.game.ledger.proving import Proofs
from companion.game.ledger.trails import (
    PASSING_S,
    RAISING_S,
    SETTLES_S,
    Elsewhere,
    Trail,
    Whereabouts,
    lies_on,
)
from companion.game.lineup import Side
from companion.game.table import BEYOND_DOUBT, LIFTED_S, Lies, TrackedPile

UNSTACKING_S = 5.0
"""A pile that comes off a stack is laid within this of the stack being lifted."""


@dataclass(frozen=True)
class Faults:
    """With `is_plain`, no hand has lately hidden room for a pile here, no pile is too far away to
    read, and the middle lacks no card.
    """

    side: Side
    everyones: Sequence[Trail]
    proofs: Proofs
    at: float
    is_plain: bool

    def __iter__(self) -> Iterator[Fault | Gathered]:
        side, spare = self.side.index, len(self._face_up) - self.side.piles_needed
        # A rank is one pile, though the camera may have made two of it.
        ranks = [trail.rank for trail in self._face_up if trail.rank and trail.is_surely_read]
        twins = len(ranks) - len(set(ranks))
        # One that has only just gone may be on its way to the lens.
        raised = any(self.at - trail.now.seen_at < RAISING_S for trail in self._swept)
        if len(self._swept) - raised > max(1, max(self.side.piles_needed, len(self.trails)) // 2):
            yield Gathered(side)
        if spare <= twins:
            yield from self._cards_elsewhere()
            yield from self._landings()
        # Beside a full set of face-up piles, anything else that lies there is somebody else's.
        yield from self._mixed(is_short=spare < 0)
        if spare < 0:
            yield from self._face_down()

    @cached_property
    def trails(self) -> list[Trail]:
        return [trail for trail in self.everyones if trail.owner == self.side.index]

    def shown_mixed(self, trail: Trail) -> TrackedPile | None:
        """The wrong fan in a hand that this pile is: it has its card, or it alone can be."""
        if trail.now.seen or trail.is_stray or self.proofs.four_of_a_kind(trail):
            return None
        stays = self.proofs.stays.values()
        # A card that lies on the table can show past a fan, and be taken for one of it.
        others = [s for s in stays if s.lies in (Lies.IN_VIEW, Lies.HIDDEN) and s is not trail.now]
        for fan in (stay for stay in stays if stay.lies is Lies.HELD and stay.mixed):
            lying = {card for stay in others for card in stay.sighted}
            is_its_own = lying.isdisjoint(seen.card for seen in fan.pile.odd_cards)
            if is_its_own and trail.now.seen_at < self.proofs.brought_out_at(fan):
                has_its_card = any(seen.card in trail.cards for seen in fan.pile.cards)
                if has_its_card or (not trail.cards and self._taken_up_for(fan) == [trail]):
                    return fan
        return None

    def _taken_up_for(self, fan: TrackedPile) -> list[Trail]:
        """The piles that were seen to go, or else one that is behind the arm which holds the fan.

        A side with every pile up has no other cards to hold.
        """
        if lifted := [trail for trail in self.everyones if trail.was_lifted_for(fan)]:
            return lifted
        up = [trail for trail in self.trails if trail.could_be_finished]
        is_theirs = set(self.proofs.touches.get(fan.id, ())) == {self.side.index}
        if not is_theirs or fan.seen_at - fan.since < SETTLES_S or len(up) < self.side.piles_needed:
            return []
        return [trail for trail in up if not trail.cards and trail.now.id in fan.lifted][:1]

    @cached_property
    def _face_up(self) -> list[Trail]:
        up = (t for t in self.trails if t.could_be_finished)
        return [trail for trail in up if not self.shown_mixed(trail)]

    @cached_property
    def _swept(self) -> list[Trail]:
        """The piles that have just left their places, and were not held up."""
        away = (t for t in self.trails if t.now.lies is Lies.AWAY and t.has_lain)
        lately = (trail for trail in away if self.at - trail.now.seen_at < LIFTED_S)
        return [trail for trail in lately if not self._was_held_up(trail)]

    def _was_held_up(self, trail: Trail) -> bool:
        fans = (fan for rank in Rank for fan in self.proofs.fans(rank))
        return any(fan.since > trail.now.seen_at and trail.was_lifted_for(fan) for fan in fans)

    def _since(self, trail: Trail, shown_at: float, at_best: float) -> float:
        """Nobody spoils a pile while fanning it, but piles do get mixed as they are swept up."""
        is_swept = any(other is not trail for other in self._swept)
        stays = self.proofs.stays_of(trail)
        was_whole = any(stay.together and stay.together[0] < shown_at for stay in stays)
        return shown_at if is_swept or was_whole else min(shown_at, at_best)

    def _apart_until(self, trail: Trail, wrong: TrackedPile) -> float:
        """Cards that lay in other places have been pushed together since."""
        cards = wrong.sighted
        others = (e for card in cards for e in self.proofs.elsewhere(card.rank, trail) if e.place)
        apart = (e for e in others if not lies_on(e.among.pile.centre, trail.first.pile))
        return max((e.sighting.until for e in apart if e.sighting.seen.card in cards), default=0.0)

    def _is_surely_a_pile(self, trail: Trail) -> bool:
        """A squared pile looks like one loose card, which the side would not need."""
        if trail.may_be_a_rivals:
            return False
        if len(trail.cards) > 2 or self.proofs.fans(trail.rank):
            return True
        is_full = len(self._face_up) == self.side.piles_needed
        return self.is_plain and is_full and trail.is_settled(self.at) and not trail.is_stray

    def _mixed(self, is_short: bool) -> Iterator[Mixed]:
        for trail in self.trails:
            is_theirs = len(trail.stays) > 1 or not trail.place.by_the_middle or self.is_plain
            lying = (
                trail.now if trail.now.mixed and trail.now.seen and is_theirs and is_short else None
            )
            if wrong := lying or self.shown_mixed(trail):
                since, until = _mixed_from_until(wrong)
                # A heap may be anybody's, but a side that had finished has no wrong fan to hold.
                since = self._since(trail, since, trail.first.down_by if lying else 0.0)
                since = max(since, self._apart_until(trail, wrong))
                until = until if lying or trail.cards else self._went_at(trail, wrong)
                yield Mixed(self.side.index, trail.id, since, until)

    def _went_at(self, trail: Trail, fan: TrackedPile) -> float:
        """Rivals hold mixed fans until a call stops them. So a fan that no card ties to a pile
        speaks only for the moment when that pile was taken up.
        """
        return max(trail.now.seen_at, self.proofs.brought_out_at(fan) - SETTLES_S)

    def _cards_elsewhere(self) -> Iterator[CardElsewhere]:
        for trail in self._face_up:
            if not (trail.rank and trail.is_of_one_rank and self._is_surely_a_pile(trail)):
                continue
            for other in self.proofs.elsewhere(trail.rank, trail):
                if (place := other.place) and self._is_surely_apart(other, place, trail):
                    seen, in_the_middle = other.sighting, place.may_be_the_middles_to(trail.owner)
                    since = self._since(trail, seen.since, trail.first.down_by)
                    yield CardElsewhere(
                        trail.owner, trail.id, seen.seen, in_the_middle, since, seen.sure_until
                    )

    def _is_surely_apart(self, other: Elsewhere, place: Whereabouts, trail: Trail) -> bool:
        seen, among = other.sighting, other.among
        own = [each for stay in self.proofs.stays_of(trail) for each in stay.sightings]
        is_clear = seen.seen.confidence >= BEYOND_DOUBT and not any(map(seen.doubles, own))
        has_lain = seen.until - seen.since >= PASSING_S and seen.seen.card not in place.beyond
        # What looks like a finished pile may be this very one, laid beyond the side's own places.
        is_loose = not among.together and place.by_the_middle
        is_a_pile = among.rank is trail.rank and not is_loose
        may_be_it = is_a_pile and not any(map(seen.overlaps, own))
        may_be_it = may_be_it or lies_on(among.pile.centre, trail.first.pile)
        return place.owner != trail.owner and is_clear and has_lain and not may_be_it

    def _face_down(self) -> Iterator[FaceDown]:
        """One back may be a card box or a loose card, while the last pile is hidden or missed.

        But not if it was put down where that pile would be.
        """
        backs = [t for t in self.trails if not (t.is_face_up or t.place.astray or t.now.pile.doubt)]
        backs = [t for t in backs if t.now.seen and t.now.since < t.now.seen_at == self.at]
        short = self.side.piles_needed - len(self._face_up)
        for trail in backs:
            was_put = trail.first.not_up_at is not None and trail.has_lain
            is_in_its_place = short == 1 and trail.place.on_a_place and was_put
            if min(len(backs), short) > 1 or self.is_plain or is_in_its_place:
                yield FaceDown(trail.owner, trail.id, trail.first.down_by, trail.now.seen_at)

    def _landings(self) -> Iterator[Landed]:
        """Only where the camera has found all the other piles, and so missed none before."""
        if len(self.trails) < self.side.piles_needed:
            return
        for trail in self.trails:
            after = trail.first.not_up_at
            is_spare = trail not in self._face_up and len(self._face_up) == self.side.piles_needed
            is_new = trail.is_face_up and self._is_surely_a_pile(trail) and not is_spare
            if after is None or not is_new:
                continue
            if not any(self._may_have_been_with(other, trail) for other in self.trails):
                # It may have lain on top of a pile that a hand was hiding.
                own = {stay.id for other in self._face_up for stay in other.stays}
                hidden_from = (at for other, at in trail.first.unseen if other in own)
                after = min([after, *hidden_from])
                yield Landed(trail.owner, trail.id, after, trail.first.empty_since)

    def _may_have_been_with(self, other: Trail, trail: Trail) -> bool:
        """A stack that has just been lifted, hidden or changed may have parted into the two."""
        came_at = trail.first.since
        if other is trail or other.first.since > came_at:
            return False
        if other.cards & trail.cards:
            return True
        return other.could_be_a_stack and any(
            stay.seen_at > came_at - UNSTACKING_S
            if stay.lies is Lies.AWAY
            else stay.seen_at < came_at or stay.changed_at > came_at - UNSTACKING_S
            for stay in other.stays
            if stay.since < came_at
        )


def _mixed_from_until(wrong: TrackedPile) -> tuple[float, float]:
    """When it first and last showed two ranks, or a joker. A remembered card shows nothing."""
    ranks = {card.rank for card in wrong.sighted}
    if len(ranks) < 2 or wrong.pile.jokers:
        return wrong.since, wrong.seen_at
    by_rank = [[each for each in wrong.sightings if each.seen.card.rank is r] for r in ranks]
    firsts = sorted(min(each.since for each in alike) for alike in by_rank)
    lasts = sorted(max(each.until for each in alike) for alike in by_rank)
    return firsts[1], lasts[-2]
