"""The table: the one place that says which pile is which."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import dist, inf

import numpy as np

from companion.game.cards import Rank
from companion.game.piles import PILE_SIZE, Doubt, SeenCard, Verdict
from companion.game.table import LIFTED_S, Affine, Lies, TableView
from companion.vision.looking.look import Look
from companion.vision.models.detections import Patch, Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import corners_of, mapped
from companion.vision.reading.certainty import is_readable
from companion.vision.reading.surfaces import could_be_a_hand, inside
from companion.vision.tracking.arms import Arms
from companion.vision.tracking.evidence import Evidence, Kind
from companion.vision.tracking.glimpses import Glimpses
from companion.vision.tracking.linking import MOVED, link
from companion.vision.tracking.places import BLANK, GLIMPSED, LYING_S, TAKEN, Landing, Places
from companion.vision.tracking.sliding import WATCHED_S
from companion.vision.tracking.sorting import EarlierPile, MarkedPile, Sorter
from companion.vision.tracking.stacking import follow_stacks
from companion.vision.tracking.stays import SAME_PLACE, Stay
from companion.vision.tracking.takings import Heaps, Retractions, takings_of_cells, takings_of_stays

# A pile whose marks have gone is hidden while this share of its place cannot be seen.
_COVERED_SHARE = 0.25
# No hand holds cards quite still for this long, so they are lying, whatever is beside them.
_STILL_S = 1.0
# But at the picture's edge the hand may be out of sight, so part of a fan takes this long.
_HELD_AT_THE_EDGE_S = 5.0
# A fan is the same fan if it is read again within this time: two looks may miss it.
_HELD_S = 0.8
# Two readings of a card are of one corner within so many of its heights.
_SAME_INDEX = 3.0
# Players do not take up so many piles in one frame.
_AT_ONCE = 4
# What has left the table is remembered for as long as a call can wait.
_KEPT_S = 45.0


class Table:
    """Give it every look of one camera, in order."""

    def __init__(self) -> None:
        self._evidence, self._sorter, self._places = Evidence(), Sorter(), Places()
        self._stays: list[Stay] = []
        self._glimpses, self._arms, self._cut_at = Glimpses(), Arms(), -inf
        self._heaps, self._retractions = Heaps(), Retractions()

    def see(self, look: Look) -> TableView:
        if look.is_cut and not look.is_only_of_names:
            self._places.forget()
        if look.is_cut:
            self._cut_at = look.at
            for stay in self._stays:
                if stay.is_on_table and stay.is_face_up:
                    stay.show_no_card()
        if look.refit is not None:
            for stay in self._stays:
                stay.refit(look.refit)
        if look.blind:
            return self._view(look)
        for stay in self._stays:
            stay.notice_change(look)
        self._arms.see(look)
        taken = [*takings_of_cells(look, self._stays, self._arms)]
        self._evidence.see(look)
        self._match(self._readings(look), look)
        for stay in list(self._stays):
            self._follow(stay, look)
            if stay.since < self._cut_at <= stay.seen_at and not stay.was_whole:
                stay.forget_before(self._cut_at)
        self._allow_for_jumps()
        self._drop_refilled_sources(look.at)
        self._hold(look)
        link(self._stays, self._can_be_known_again)
        follow_stacks(self._tips(), self._stays, look.at)
        taken += takings_of_stays(look, self._stays, self._arms)
        untaken = self._retractions.see(look, taken, self._stays)
        # The rest of a heap looks as it did, so nothing can take these back.
        taken += self._heaps.takings(look, self._stays, self._arms)
        self._places.see(look, self._known_places(look))
        self._forget(look.at)
        return replace(self._view(look), taken=tuple(taken), untaken=untaken)

    def _readings(self, look: Look) -> list[MarkedPile]:
        lying = [
            EarlierPile(stay.content, tuple(stay.centre), stay.was_whole)
            for stay in self._stays
            if stay.is_on_table and stay.laid and isinstance(stay.content, Rank)
        ]
        return self._sorter.readings(self._evidence.marks, lying, look.sight)

    def _match(self, readings: list[MarkedPile], look: Look) -> None:
        """Each new reading goes to the stay that it is most like, or begins one."""
        for stay in self._stays:
            if stay.reading not in readings:
                stay.reading = None
        taken = [stay.reading for stay in self._stays]
        new = [reading for reading in readings if reading not in taken]
        free = [stay for stay in self._stays if stay.is_on_table and stay.reading is None]
        pairs = [(_likeness(stay, reading), stay, reading) for stay, reading in product(free, new)]
        for likeness, stay, reading in sorted(pairs, key=lambda pair: -pair[0]):
            if likeness and stay.reading is None and reading in new:
                stay.read_as(reading)
                new.remove(reading)
        for reading in new:
            # Only what shows can begin a stay, and not the remembered rest of a pile.
            if not all(mark.hidden for mark in reading.marks):
                self._stays.append(self._begun(reading, look))

    def _begun(self, reading: MarkedPile, look: Look) -> Stay:
        landing = self._places.landing(reading.outline, look)
        stay = Stay(reading.pile, reading.plane, reading.outline, look.at, landing)
        stay.read_as(reading)
        stay.unseen = tuple((s.id, s.seen_at) for s in self._stays if s.lies is Lies.HIDDEN)
        if not stay.pile.face_down:
            stay.slid, stay.sources = (
                self._has_slid(stay, look),
                self._places.sources(landing, look),
            )
        return stay

    def _has_slid(self, stay: Stay, look: Look) -> bool:
        """It came when it first showed, or else from when the camera vouches for it."""
        on_a_back = any(map(stay.may_be_turned_over, self._stays))
        return any(
            self._places.has_slid(stay.outline, at, look, on_a_back=on_a_back)
            for at in {stay.landing.showed_at, stay.landing.down_by}
        )

    def _follow(self, stay: Stay, look: Look) -> None:
        if stay.lies in (Lies.AWAY, Lies.HELD) or stay.is_on_top:
            return
        # A hand may yet be seen to let go of it.
        if stay.slid and stay.since < look.at < stay.landing.down_by + WATCHED_S[1]:
            stay.slid = self._has_slid(stay, look)
        if stay.reading and stay.is_face_up:
            stay.notice_sameness(look)
        is_new = look.at - stay.since < _HELD_AT_THE_EDGE_S and not stay.together
        if is_new and look.is_cut_off(stay.centre):
            stay.landing = replace(stay.landing, down_by=look.at)
        if reading := stay.reading:
            stay.lies = Lies.IN_VIEW if reading.is_in_sight else Lies.HIDDEN
            stay.show(reading.confirmed, look.at)
            for earlier in (s for s in self._stays if not s.laid and s.seen_at < stay.since):
                stay.notice_resting(earlier)
            stay.notice_holding(self._glimpses.held_at)
            if any(mark.hits > 1 and not mark.stirred for mark in reading.marks):
                stay.seen_at = look.at
                stay.laid = stay.laid or _is_laid(stay, look)
            return
        is_bare = stay.looks_bare(look)
        may_be_there = stay.laid and not is_bare
        stay.lies = self._lies_with_no_reading(stay, look) if may_be_there else Lies.AWAY
        stay.is_only_lost = stay.lies is Lies.AWAY and not is_bare
        if stay.lies is Lies.IN_VIEW:
            stay.show_no_card()
            stay.seen_at = look.at

    def _lies_with_no_reading(self, stay: Stay, look: Look) -> Lies:
        others = (other for other in self._stays if other.reading)
        if over := next((o for o in others if stay.overlap(o.outline) > SAME_PLACE), None):
            if not over.laid:
                return stay.lies if stay.lies is Lies.STACKED else Lies.HIDDEN
            could_stack = isinstance(stay.content, Rank) and isinstance(over.content, Rank)
            could_stack &= stay.content is not over.content and self._can_be_known_again(stay)
            return Lies.STACKED if could_stack else Lies.AWAY
        labels = look.labels_at(stay.probes)
        own = Surface.FACE if stay.is_face_up else Surface.BACK
        is_covered = could_be_a_hand(labels).mean() > _COVERED_SHARE
        if stay.lies is Lies.STACKED:
            return Lies.STACKED
        if is_covered or look.are_among(look.changed & ~look.searched, stay.probes).mean() > 0.2:
            return Lies.HIDDEN
        if (labels == own).mean() <= SAME_PLACE:
            return Lies.AWAY
        # A back can accuse, and the mask alone may take a striped sleeve for one.
        return Lies.IN_VIEW if stay.is_face_up else Lies.HIDDEN

    def _allow_for_jumps(self) -> None:
        """When a film jumps, many piles go at once, and those that then come have not slid."""
        for stay in (stay for stay in self._stays if stay.slid):
            gone_at = (s.seen_at for s in self._stays if s.laid and s.lies is Lies.AWAY)
            went = Counter(at for at in gone_at if WATCHED_S[0] < at - stay.landing.down_by < 0)
            stay.slid = max(went.values(), default=0) < _AT_ONCE

    def _drop_refilled_sources(self, at: float) -> None:
        """A player who has put a pile back had only picked it up."""
        lying = [s.centre for s in self._stays if s.laid and s.since + LYING_S < s.seen_at == at]
        for stay in (stay for stay in self._stays if len(stay.sources) and lying):
            gaps = np.linalg.norm(stay.sources[:, None] - lying, axis=2)
            stay.sources = stay.sources[gaps.min(axis=1) > MOVED]

    def _hold(self, look: Look) -> None:
        """A fan is hard to read against the table, so only a whole one, read twice, counts."""
        at, plane = look.at, look.sight.plane
        held = [stay for stay in self._stays if stay.lies is Lies.HELD]
        for fan in look.held:
            cards = tuple(seen for seen in fan.cards if not self._shows_past(seen))
            if len(cards := self._glimpses.completed(cards, at)) != PILE_SIZE:
                continue
            doubt = None if fan.doubt is not Doubt.UNREAD else fan.doubt
            fan, read = replace(fan, cards=cards, doubt=doubt), {seen.card for seen in cards}
            stay = next((s for s in held if {seen.card for seen in s.pile.cards} == read), None)
            if stay is None:
                outline = corners_of((0, 0, 1, 1))
                self._stays.append(Stay(fan, plane, outline, at, Landing(None, at), Lies.HELD))
            elif stay.seen_at < at:
                stay.pile, stay.seen_at = fan, at
                stay.show(read, at)
                cells = inside([fan.outline], look.to_cells, look.labels.shape)
                stay.arms = self._arms.holding(cells, stay.since)
                stay.lifted = self._out_of_sight(stay.since)
        for stay in held:
            if at - stay.seen_at > _HELD_S:
                stay.lies = Lies.AWAY

    def _shows_past(self, seen: SeenCard) -> bool:
        """Whether a card that was read with a fan is one that lies there on the table."""
        in_view = (s for s in self._stays if s.reading and seen.card in s.reading.confirmed)
        lying = (each for stay in in_view for each in stay.pile.cards if each.card == seen.card)
        reach_px = _SAME_INDEX * seen.index_height_px
        return any(dist(each.index_at, seen.index_at) < reach_px for each in lying)

    def _out_of_sight(self, since: float) -> tuple[int, ...]:
        """The face-up piles that have not been seen since, and so may be the one that is held."""
        return tuple(
            stay.id
            for stay in self._tips()
            if stay.laid and stay.is_face_up and since - LIFTED_S < stay.seen_at < since
        )

    def _can_be_known_again(self, stay: Stay) -> bool:
        """After a cut, only four of a kind can."""
        return stay.seen_at >= self._cut_at or stay.was_whole

    def _not_found_again(self) -> Iterator[Stay]:
        """Four of a kind from before a cut may be of another game, until one of it is read."""
        for tip in self._tips():
            is_older = any(s.together and s.together[0] < self._cut_at for s in tip.chain)
            if is_older and not tip.was_read_since(self._cut_at):
                yield from tip.chain

    def _known_places(self, look: Look) -> Iterator[tuple[Vector, int]]:
        marks = self._evidence.marks
        indices = np.reshape([m.centre for m in marks if m.kind is Kind.INDEX], (-1, 2))
        for mark in marks:
            is_plain = mark.kind is not Kind.INDEX and mark.hits > 1 and not mark.stirred
            if is_plain and not (np.hypot(*(indices - mark.centre).T) < MOVED).any():
                pixel = look.sight.plane.to_picture(mark.centre)
                is_clear = is_readable(look.sight, pixel)[0] and not look.is_touched(mark.centre)
                if isinstance(mark.find, Patch) and is_clear:
                    yield mark.find.corners, BLANK
        for stay in self._stays:
            is_sure = stay.laid and stay.seen_at == look.at
            if stay.is_face_up:
                if is_sure and not stay.is_a_joker:
                    yield stay.outline, TAKEN
            # A face that shows between fingers can pass for a back.
            elif is_sure and not look.is_touched(stay.centre):
                yield stay.outline, Surface.TABLE
            elif stay.lies is Lies.IN_VIEW and not is_sure:
                yield stay.outline, GLIMPSED

    def _tips(self) -> list[Stay]:
        sources = {stay.came_from for stay in self._stays}
        return [stay for stay in self._stays if stay.reading or stay not in sources]

    def _forget(self, at: float) -> None:
        """Four of a kind is remembered wherever it has gone, and so is where a pile came from."""
        wholes = {s.content: s for s in self._tips() if s.was_whole}
        wanted = [
            stay
            for stay in self._stays
            if stay.lies is not Lies.AWAY
            or stay in wholes.values()
            or (at - stay.seen_at < _KEPT_S and (stay.laid or stay.sightings))
        ]
        wanted = [s for s in wanted if s.is_on_table or self._can_be_known_again(s)]
        kept = {each for stay in wanted for each in stay.chain}
        self._stays = [stay for stay in self._stays if stay in kept]
        for stay in self._stays:
            stay.came_from = stay.came_from if stay.came_from in kept else None

    def _view(self, look: Look) -> TableView:
        plane = look.sight.plane
        unproven = {stay.id for stay in self._not_found_again()}
        stays = [stay.tracked(plane) for stay in self._stays]
        stays = [replace(stay, together=None) if stay.id in unproven else stay for stay in stays]
        if look.blind:
            stays = [replace(s, lies=Lies.HIDDEN) if s.lies is Lies.IN_VIEW else s for s in stays]
        return TableView(
            look.at,
            plane.size_wh,
            tuple(stay for stay in stays if stay.lies in (Lies.IN_VIEW, Lies.HIDDEN)),
            look.on_the_table(look.labels == Surface.HAND),
            _as_affine(look.drift, plane.size_wh),
            plane.homography if look.sight.support else None,
            tuple(stay for stay in stays if stay.lies is Lies.HELD),
            tuple(stay for stay in stays if stay.lies in (Lies.AWAY, Lies.STACKED)),
            look.blind,
        )


def _is_laid(stay: Stay, look: Look) -> bool:
    """Only print shows whether a thing has kept quite still, so a back needs the hand to go."""
    if look.at - stay.since < _STILL_S:
        return not look.are_by_a_hand(stay.centre)[0]
    return bool(stay.sightings) or not look.is_touched(stay.centre)


def _likeness(stay: Stay, reading: MarkedPile) -> float:
    """Zero unless the reading can be more of the same stay."""
    content = stay.content_with(reading.pile, {seen.card for seen in reading.pile.cards})
    is_sure = content is Verdict.FACE_DOWN or len(reading.confirmed) == len(reading.pile.cards)
    if stay.is_face_up == reading.pile.face_down or (stay.is_a_joker and reading.pile.cards):
        return 0.0
    if (
        stay.is_known
        and content
        and stay.content is not content
        and (is_sure or isinstance(content, Rank))
    ):
        return 0.0
    overlap, shared = stay.overlap(reading.outline), stay.sightings.keys() & reading.marks_of.keys()
    centre = (reading.outline.min(axis=0) + reading.outline.max(axis=0)) / 2
    is_one_pile = stay.is_unread or isinstance(content, Rank)
    has_moved = is_one_pile and np.hypot(*(centre - stay.began_at)) > MOVED
    return overlap + len(shared) if overlap > SAME_PLACE and not has_moved else 0.0


def _as_affine(drift: Vector, size_wh: tuple[int, int]) -> Affine:
    corners = corners_of((0, 0, *size_wh))
    fit = np.linalg.lstsq(np.column_stack([corners, np.ones(4)]), mapped(drift, corners))[0]
    a, b, c, d, e, f = fit.T.ravel().round(5).tolist()
    return a, b, c, d, e, f
