"""The ledger: a referee's memory that the sevens are done, and the king is still in the middle."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from companion.game.facts import FaceUp, Fact
from companion.game.ledger.faults import Faults
from companion.game.ledger.proving import Proofs
from companion.game.ledger.tally import KnownPile, Tally
from companion.game.ledger.trails import (
    PASSING_S,
    SETTLES_S,
    Trail,
    Whereabouts,
    lies_on,
    trails_in,
)
from companion.game.lineup import LineUp
from companion.game.piles import PILE_SIZE, Doubt
from companion.game.seating.chart import Chart
from companion.game.seating.ownership import Area, SeatedTable, possible_owners
from companion.game.table import LIFTED_S, Lies, TableView, Taking, TrackedPile

HIDING_SAMPLES = 5
"""A card covers eight or more of a view's `covered` samples, so fewer than this hide no pile."""


class Ledger:
    """Show it every frame of a game. `earlier` are the piles of a game that was interrupted."""

    def __init__(self, line_up: LineUp, earlier: Iterable[KnownPile] = ()) -> None:
        self._sides = line_up.sides
        self.piles = tuple(earlier)
        self._earlier = {known.proven: known.owner for known in self.piles if known.proven}
        self._places: dict[int, Whereabouts] = {}
        self._votes: dict[int, Counter[int | None]] = {}
        self._taken: dict[int, set[Taking]] = {side.index: set() for side in self._sides}
        self._touches: dict[int, Counter[int]] = {}
        self._hid_at: dict[int, float] = {}
        self._began_at = math.inf
        self._reseating = False
        self._last: tuple[TableView, Tally] | None = None

    def reseat(self) -> None:
        """The seats have been moved, so each pile on the table is whose it now seems to be."""
        self._reseating, self._last = True, None

    def observe(self, table: SeatedTable) -> Tally:
        if not (self._last and table.view.repeats(self._last[0])):
            self._last = table.view, self._tally(table)
        return replace(self._last[1], at=table.at, lag_s=table.view.lag_s)

    def _tally(self, table: SeatedTable) -> Tally:
        view = table.view
        if view.blind:
            hidden = (replace(k, lies=Lies.HIDDEN) if k.is_seen else k for k in self.piles)
            return Tally(view.at, tuple(hidden), blind=True)
        self._began_at = min(self._began_at, view.at)
        stays = self._seat(table)
        self._note_takings(table)
        self._note_touches(table, stays)
        proofs = Proofs(stays, self._places, self._earlier, self._taken, self._touches)
        found = (trail for trail in trails_in(stays, self._places) if _is_a_pile(trail, proofs))
        followed = [_traced(trail, proofs) for trail in found]
        trails = [trail for trail in followed if not _is_lost(trail, proofs, view.at)]
        standing = [trail for trail in trails if not any(map(trail.has_become, trails))]
        self._earlier = {
            rank: side
            for rank, side in self._earlier.items()
            if all(each.place and each.place.owner == side for each in proofs.elsewhere(rank))
        }
        hiding = tuple(side.index for side in self._sides if _is_hiding(table.seats[side.index]))
        self._hid_at |= dict.fromkeys(hiding, view.at)
        # A pile that was lost track of still lay there until it went, and may yet be shown.
        lost = [t for t in followed if t not in trails and t.has_lain and not t.is_surely_read]
        fans = list(proofs.held_up([*trails, *lost], self._sides))
        shown = {fan.lifted[0]: fan.rank for fan in fans if len(fan.lifted) == 1}
        facts: list[Fact] = [*fans]
        laid = (trail for trail in lost if not trail.may_be_a_rivals)
        facts += (FaceUp(t.owner, t.id, t.first.down_by, t.now.seen_at) for t in laid)
        piles = []
        for side in self._sides:
            own = [trail for trail in trails if trail.owner == side.index]
            is_near = all(trail.now.pile.doubt is not Doubt.TOO_FAR for trail in own)
            is_read = view.at - self._hid_at.get(side.index, -math.inf) > PASSING_S
            is_plain = is_near and is_read and table.middle.cards_up >= PILE_SIZE
            faults = Faults(side, standing, proofs, view.at, is_plain)
            facts += faults
            for trail in own:
                proof = proofs.four_of_a_kind(trail)
                known = _as_known(trail, proofs, faults.shown_mixed(trail), view.at)
                rank = proof.rank if proof else shown.get(trail.id)
                piles += [replace(known, proven=rank)] if trail in standing else []
                facts += [proof] if proof else []
                if known.could_be_finished and not known.slid:
                    facts += _face_up(trail, proofs.fans(trail.rank or rank))
        self.piles = tuple(piles)
        return Tally(view.at, self.piles, tuple(facts), hiding)

    def _seat(self, table: SeatedTable) -> dict[int, TrackedPile]:
        """Note whose place each pile lies at. Returns all that has been seen in this game."""
        view, places = table.view, self._places
        stays = {stay.id: stay for stay in (*view.gone, *view.held, *view.piles)}
        self._votes = {n: v for n, v in self._votes.items() if n in stays and not self._reseating}
        for owner, area in ((None, table.middle), *enumerate(table.seats)):
            for stay in (stay for stay in area.piles if stay.laid):
                usual = self._usual_owner(stay, owner)
                place = places[stay.id] = _place_of(stay, usual, table.chart)
                earlier = stays.get(stay.came_from or 0) if self._reseating else None
                while earlier and earlier.id in places:
                    places[earlier.id], earlier = place, stays.get(earlier.came_from or 0)
        self._places, self._reseating = {n: places[n] for n in places.keys() & stays.keys()}, False
        return {
            stay.id: stay
            for stay in sorted(stays.values(), key=lambda stay: stay.since)
            if stay.id in places or (not stay.laid and stay.seen_at >= self._began_at)
        }

    def _note_touches(self, table: SeatedTable, stays: Container[int]) -> None:
        """Cards in a hand are told by its arm, or by whose place they have come to rest at."""
        self._touches = {n: sides for n, sides in self._touches.items() if n in stays}
        for fan in (fan for fan in table.view.held if fan.seen_at == table.at and fan.arms):
            self._touches.setdefault(fan.id, Counter()).update(table.chart.sides_of(fan.arms))
        for side, seat in enumerate(table.seats):
            for stay in (stay for stay in seat.piles if not stay.laid):
                self._touches.setdefault(stay.id, Counter())[side] += 1

    def _note_takings(self, table: SeatedTable) -> None:
        """A card from the middle may have gone to any side that an arm at its place came from."""
        for taking in table.view.taken:
            places = [self._places[pile] for pile in taking.piles if pile in self._places]
            is_central = not places and table.chart.bearing(taking.place).reach <= 1
            for side in table.chart.sides_of(taking.arms):
                if is_central or any(place.may_be_the_middles_to(side) for place in places):
                    self._taken[side].add(_bare(taking))
        for taken in self._taken.values():
            taken.difference_update(map(_bare, table.view.untaken))

    def _usual_owner(self, stay: TrackedPile, owner: int | None) -> int | None:
        """Cards do not pass to a side because others are miscounted for a moment."""
        votes = self._votes.setdefault(stay.id, Counter())
        votes[owner] += 1
        return None if owner is None else votes.most_common(1)[0][0]


def _bare(taking: Taking) -> Taking:
    """Its arms are most of its size, and it is kept for the whole game."""
    return replace(taking, arms=())


def _place_of(stay: TrackedPile, owner: int | None, chart: Chart) -> Whereabouts:
    pile, sources = stay.pile, map(chart.bearing, stay.sources)
    from_a_rival = any(b.nearest != owner and chart.is_on_a_place(b, b.nearest) for b in sources)
    across = 0.0 if owner is None else round(chart.across(pile.centre, owner), 2)
    heaped = pile.cards if pile.doubt is Doubt.CROWDED else ()
    beyond = (s.card for s in heaped if owner not in possible_owners(chart.bearing(s.index_at)))
    bearing = chart.bearing(pile.centre)
    astray = owner is not None and chart.is_astray(bearing, owner)
    on_a_place = owner is not None and chart.is_on_a_place(bearing, owner)
    return Whereabouts(
        owner, bearing.reach <= 1, across, frozenset(beyond), astray, on_a_place, from_a_rival
    )


def _is_a_pile(trail: Trail, proofs: Proofs) -> bool:
    """A pile that has been lifted is still the side's, unless it is turned down or broken up."""
    now = trail.now
    # From low down, a white patch in the room looks like a far pile.
    if trail.place.astray and trail.is_face_up and not trail.cards:
        return False
    if now.lies is not Lies.AWAY:
        return True
    if not (trail.could_be_finished and (now.together or trail.is_settled(now.seen_at))):
        return False
    if not (trail.cards or trail.has_lain):
        return False
    others = proofs.elsewhere(trail.rank, trail) if trail.rank else []
    if any(other.place and other.sighting.since > now.seen_at for other in others):
        return False
    backs = (s for s in proofs.stays.values() if s.pile.face_down and s.since > now.seen_at)
    # A face that is too far off to read can pass for a back for a moment.
    backs = (back for back in backs if trail.cards or _is_surely_a_back(back))
    return not any(lies_on(back.pile.centre, now.pile) for back in backs)


def _traced(trail: Trail, proofs: Proofs) -> Trail:
    """A copy has to work out its rank and cards again, so none is made in vain."""
    owner, slid = proofs.laid_by(trail), trail.slid and not proofs.was_just_finished(trail)
    is_same = (owner, slid) == (trail.owner, trail.slid)
    return trail if is_same else replace(trail, owner=owner, slid=slid)


def _is_surely_a_back(back: TrackedPile) -> bool:
    return back.pile.doubt is None and back.seen_at - back.since >= SETTLES_S


def _is_lost(trail: Trail, proofs: Proofs, at: float) -> bool:
    """Four of a kind is the side's wherever it has gone, but an unproven pile must come back."""
    is_long_gone = trail.now.lies is Lies.AWAY and at - trail.now.seen_at >= LIFTED_S
    return is_long_gone and proofs.four_of_a_kind(trail) is None


def _face_up(trail: Trail, fans: list[TrackedPile]) -> Iterator[FaceUp]:
    """Before its four were seen in a hand, what lay there may have been just one of them."""
    down_by = trail.first.down_by
    for fan in fans:
        if any(stay.together and stay.together[0] < fan.since for stay in trail.stays):
            break
        if fan.since >= trail.first.since:
            yield FaceUp(trail.owner, trail.id, down_by, fan.since)
        back = next((stay for stay in trail.stays if stay.seen_at >= fan.seen_at), None)
        # A fan that is still in the hand can keep still enough to seem to be lying.
        if back is None or (fan.lies is Lies.HELD and back.since < fan.seen_at):
            return
        down_by = max(back.down_by, fan.seen_at)
    yield FaceUp(trail.owner, trail.id, down_by)


def _as_known(trail: Trail, proofs: Proofs, wrong_fan: TrackedPile | None, at: float) -> KnownPile:
    now, others = trail.now, proofs.elsewhere(trail.rank, trail) if trail.rank else []
    fans = proofs.fans(trail.rank)
    shown = wrong_fan or next((fan for fan in fans if fan.lies is Lies.HELD and not now.seen), now)
    return KnownPile(
        trail.id,
        trail.owner,
        shown.lies,
        shown.pile,
        trail.first.since,
        trail.first.not_up_at,
        trail.rank,
        settled=trail.is_settled(at),
        stray=trail.is_stray,
        mixed=shown.mixed,
        doubled=any(e.sighting.until == at and e.sighting.seen.card in trail.cards for e in others),
        across=trail.place.across,
        lay=now.pile.outline,
        beside=trail.place.owner,
        shown_at=fans[-1].since if fans else None,
        slid=trail.may_be_a_rivals,
    )


def _is_hiding(seat: Area) -> bool:
    room = (p for p in seat.covered if not any(lies_on(p, stay.pile) for stay in seat.piles))
    return len(list(islice(room, HIDING_SAMPLES))) == HIDING_SAMPLES
