"""A stay: cards that lay at one place, or were held in one hand, from one time until another."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from math import dist

import cv2
import numpy as np

from companion.game.cards import Card, Rank
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard, Verdict
from companion.game.table import BEYOND_DOUBT, Lies, Sighting, TrackedPile
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.plane import Plane
from companion.vision.reading.surfaces import UNSURE, Cells, inside, sampled
from companion.vision.tracking.places import Landing, is_bare, probes
from companion.vision.tracking.sorting import MarkedPile, moved

SAME_PLACE = 0.4
"""Two outlines are at one place if this share of the smaller lies in the other."""

# Counted on from the clock's milliseconds, so that not even a restart reuses an id.
_IDS = count(time.time_ns() // 1_000_000)
# A pile is not drawn anew until the camera has moved it this many pixels.
_REDRAWN_PX = 1.5
# A card that is put in the place of another changes at least this share of it.
_STIRRED_SHARE = 0.3
# A hand takes a card or a pile, and the change is noticed, within this.
_HANDLING_S = 1.5
# A pile can lie unseen under one that covers this share of it.
_UNDER_SHARE = 0.7
# An index that has not been moved is read again within this share of its height.
_SAME_SPOT = 0.15

Content = Rank | Verdict | None
"""What a pile is, as far as that is certain: of one rank, a mismatch, or face down."""


@dataclass(eq=False)
class Stay:
    """`pile` is how it last looked, in the pixels of `plane`. `outline` is on the table."""

    pile: Pile
    plane: Plane
    outline: Vector
    since: float
    landing: Landing
    lies: Lies = Lies.IN_VIEW
    id: int = field(default_factory=lambda: next(_IDS))
    reading: MarkedPile | None = None
    content: Content = None
    laid: bool = False
    sightings: dict[Card, Sighting] = field(default_factory=dict)
    together: tuple[float, float] | None = None
    came_from: "Stay | None" = None
    lifted: tuple[int, ...] = ()
    unseen: tuple[tuple[int, float], ...] = ()
    unread_at: float = NEVER
    hidden_at: float = NEVER
    changed_at: float = NEVER
    stirred_at: float = NEVER
    unstirred_at: float = NEVER
    faces: Vector | None = None
    """Which of its probes were on a face when it was last unstirred."""
    handled_at: set[float] = field(default_factory=set)
    arms: tuple[Point, ...] = ()
    slid: bool = False
    sources: Vector = field(default_factory=lambda: np.zeros((0, 2)))
    missed_at: float = NEVER
    is_on_top: bool = False
    is_only_lost: bool = False
    """It is away, but its place was not bare when it went."""

    def __post_init__(self) -> None:
        self.seen_at = self.since
        self.probes = probes(self.outline)
        self.began_at = self.centre

    @property
    def centre(self) -> Vector:
        return np.asarray(self.probes[0])

    @property
    def is_on_table(self) -> bool:
        return self.lies in (Lies.IN_VIEW, Lies.HIDDEN)

    @property
    def is_face_up(self) -> bool:
        return self.content is not Verdict.FACE_DOWN

    @property
    def is_unread(self) -> bool:
        return self.is_face_up and not self.sightings

    @property
    def is_known(self) -> bool:
        """Whether its content rests on more than doubtful readings, which a later one may undo."""
        is_sure = any(each.seen.confidence >= BEYOND_DOUBT for each in self.sightings.values())
        return self.content is not None and (is_sure or bool(self.together) or not self.sightings)

    @property
    def is_a_joker(self) -> bool:
        """Or a back with a picture on it. Either way, it is no part of four of a kind."""
        return bool(self.pile.jokers) and not self.sightings

    @property
    def chain(self) -> Iterator["Stay"]:
        """It, and those of its pile before it. A mismatch was not yet that pile."""
        stay: Stay | None = self
        while stay:
            yield stay
            is_first = stay is not self and stay.content is Verdict.MISMATCH
            stay = None if is_first else stay.came_from

    @property
    def was_whole(self) -> bool:
        return any(each.together for each in self.chain)

    @property
    def rank_as_it_lay(self) -> Rank | None:
        """That of a lone card which was read beyond doubt, and not handled until it went."""
        if len(self.sightings) != 1:
            return None
        [sighting] = self.sightings.values()
        was_handled = any(
            sighting.since < at < self.seen_at - _HANDLING_S for at in self.handled_at
        )
        is_known = sighting.seen.confidence >= BEYOND_DOUBT and not was_handled
        return sighting.seen.card.rank if is_known else None

    def was_read_since(self, at: float) -> bool:
        """Whether a card of its pile's rank was, here or where the pile lay before."""
        return any(
            card.rank is stay.content and sighting.until >= at
            for stay in self.chain
            for card, sighting in stay.sightings.items()
        )

    def read_as(self, reading: MarkedPile) -> None:
        self.reading, self.pile, self.plane = reading, reading.pile, reading.plane
        self.outline, self.probes = reading.outline, probes(reading.outline)

    def content_with(self, pile: Pile, sure: set[Card]) -> Content:
        """What it would be if it looked so. Four of a kind is not spoilt by a card laid on it."""
        if pile.face_down:
            return Verdict.FACE_DOWN
        own = sum(card.rank is self.content for card in sure)
        if self.together and own and len(sure) - own <= 1:
            return self.content
        if replace(pile, cards=tuple(s for s in pile.cards if s.card in sure)).is_plainly_mixed:
            return Verdict.MISMATCH
        return pile.rank if sure else None

    def show_no_card(self) -> None:
        self.pile = Pile(self.pile.centre, self.pile.outline, doubt=Doubt.UNREAD)

    def forget_before(self, at: float) -> None:
        """After a cut, these may be other cards than were read at this place."""
        self._keep(each for each in self.sightings.values() if each.until >= at)

    def cells_in(self, look: Look) -> Cells:
        return inside([self.outline], look.from_table, look.labels.shape)

    def looks_bare(self, look: Look) -> bool:
        labels = look.labels_at(self.probes)
        return is_bare(np.where(labels == UNSURE, Surface.TABLE, labels))

    def has_given_way_to(self, other: "Stay") -> bool:
        """Whether that came to its place as it went, and shows a card that it never did."""
        is_another = other.laid and bool(other.sightings.keys() - self.sightings.keys())
        is_later = other.since > max(self.since, self.seen_at - _HANDLING_S)
        return is_another and is_later and self.overlap(other.outline) > SAME_PLACE

    def is_found_again_as(self, heir: "Stay") -> bool:
        """Whether that has lain at its place for all of its time, and so does not hide it."""
        has_lain = heir.laid and heir.landing.down_by <= self.since
        return has_lain and self.overlap(heir.outline) > SAME_PLACE

    def may_be_turned_over(self, back: "Stay") -> bool:
        """Whether that lay face down at its place until it came, with no bare table between."""
        bare_at = self.landing.not_up_at or NEVER
        is_last = back.seen_at >= max(bare_at, self.landing.down_by - _HANDLING_S)
        return is_last and not back.is_face_up and self.overlap(back.outline) > SAME_PLACE

    def notice_change(self, look: Look) -> None:
        """Cards that were lost sight of may still be there, until they are found to be missing."""
        may_be_there = self.laid and self.is_only_lost and self.missed_at < self.seen_at
        if not ((self.is_on_table or may_be_there) and self.is_face_up):
            return
        if not self.sightings or self.pile.is_partly_unread or not self.pile.cards:
            self.unread_at = look.at
        if look.are_among(look.changed, self.probes).mean() > _STIRRED_SHARE:
            self.stirred_at = look.at
        elif self.lies is Lies.IN_VIEW or (may_be_there and self._shows_a_face(look)):
            self.unstirred_at, self.faces = look.at, look.may_be_faces(self.probes)
        if self.is_on_table and self.laid and look.left_at is not None:
            times = sampled(look.left_at, look.from_table, self.probes, NEVER)
            if (times >= self.since).mean() > _STIRRED_SHARE:
                self.changed_at = look.at
                self.handled_at.add(float(times.max()))

    def _shows_a_face(self, look: Look) -> bool:
        return bool(np.mean(look.labels_at(self.probes) == Surface.FACE) > SAME_PLACE)

    def notice_sameness(self, look: Look) -> None:
        """Cards that are found late were down when they first looked as they do now."""
        landing = self.landing
        if look.at - self.since < _HANDLING_S and (
            (since := look.has_lain_since(self.probes)) < landing.down_by
        ):
            is_belied = landing.not_up_at is not None and landing.not_up_at >= since
            self.landing = Landing(None, since) if is_belied else replace(landing, down_by=since)
            self.slid &= not is_belied

    def notice_resting(self, earlier: "Stay") -> None:
        """Nobody lays cards twice on the very same spot, so those had been let go of after all."""
        pairs = (
            (s, self.sightings[c]) for c, s in earlier.sightings.items() if c in self.sightings
        )
        still_at = sorted(old.until for old, new in pairs if _is_on_the_spot(old.seen, new.seen))
        if len(still_at) > 1 and (self.landing.not_up_at or NEVER) < still_at[1]:
            self.landing = replace(self.landing, down_by=min(self.landing.down_by, still_at[1]))

    def notice_holding(self, held_at: Mapping[Rank, float]) -> None:
        """Whatever hid its place, it was not down while its cards were in a hand."""
        at = held_at.get(self.content, NEVER) if isinstance(self.content, Rank) else NEVER
        if self.landing.down_by < at < self.since:
            self.landing = replace(self.landing, down_by=at)

    def uncover(self, top: "Stay") -> None:
        """If it has been at that pile's place since it went, both were there when that was laid."""
        is_next = self.landing.not_up_at is None and top.seen_at <= self.since
        is_next = is_next and self.landing.down_by < top.seen_at + _HANDLING_S
        was_squared = len(top.sightings.keys() - self.sightings.keys()) <= 1
        if is_next and was_squared and top.overlap(self.outline) > _UNDER_SHARE:
            before = (at for at in top.handled_at if at < top.seen_at - _HANDLING_S)
            down_by = max([top.landing.down_by, *before])
            self.landing = replace(self.landing, down_by=min(down_by, self.landing.down_by))

    def show(self, confirmed: set[Card], at: float) -> None:
        """These of its cards have been read twice, and show at this moment."""
        doubted = self.reading.doubted if self.reading else set()
        self._withdraw_misreadings(at)
        self.content = self.content_with(self.pile, confirmed) or self.content
        for seen in self.pile.cards:
            if seen.card in confirmed:
                old = self.sightings.get(seen.card) or Sighting(seen, at, at)
                surest = seen
                if old.seen.confidence > seen.confidence:
                    surest = replace(seen, confidence=old.seen.confidence)
                is_doubted = seen.confidence < BEYOND_DOUBT or seen.card in doubted
                doubted_s = at - old.sure_until if is_doubted else 0.0
                self.sightings[seen.card] = Sighting(surest, old.since, at, doubted_s)
        if self.pile.verdict is Verdict.FOUR_OF_A_KIND and len(confirmed) == len(self.pile.cards):
            self.together = self.together[0] if self.together else at, at
        elif not self.together and self._adds_up():
            self.together = at, min(sighting.until for sighting in self.sightings.values())

    def _withdraw_misreadings(self, at: float) -> None:
        """A doubtful card that no longer shows was never there, if nothing has been taken."""
        if self.lies is Lies.HIDDEN:
            self.hidden_at = at
        elif self.lies is Lies.IN_VIEW and not self.together:
            self._keep(
                each
                for each in self.sightings.values()
                if each.seen.confidence >= BEYOND_DOUBT
                or self.stirred_at > each.until
                or self.seen_at < max(each.until, self.hidden_at) + _HANDLING_S
            )

    def _keep(self, sightings: Iterable[Sighting]) -> None:
        """What it was taken to be falls with the cards that said so."""
        self.sightings = {each.seen.card: each for each in sightings}
        ranks = {card.rank for card in self.sightings}
        is_mixed = self.content is Verdict.MISMATCH and len(ranks) + bool(self.pile.jokers) > 1
        if self.is_face_up and self.content not in ranks and not is_mixed:
            self.content = None

    def _adds_up(self) -> bool:
        """A finger or a reflection may hide a different corner in each look."""
        sure = [s.seen for s in self.sightings.values() if s.seen.confidence >= BEYOND_DOUBT]
        is_one_rank = all(card.rank is self.pile.rank for card in self.sightings)
        is_tidy = self.pile.doubt in (None, Doubt.UNREAD, Doubt.TOO_FAR) and not self.pile.jokers
        return len(sure) == PILE_SIZE and is_one_rank and is_tidy

    def overlap(self, outline: Vector) -> float:
        """The share of the smaller that lies in the other."""
        if np.hypot(*(outline[0] - self.outline[0])) > 6:
            return 0.0
        both = [each.astype(np.float32) for each in (outline, self.outline)]
        return cv2.intersectConvexConvex(both[0], both[1])[0] / max(
            1e-6, min(map(cv2.contourArea, both))
        )

    def refit(self, old_to_new: Vector) -> None:
        self.plane = Plane(old_to_new @ self.plane.matrix, self.plane.size_wh)
        places = self.outline, self.probes, self.began_at, self.sources
        self.outline, self.probes, self.began_at, self.sources = (
            mapped(old_to_new, each) for each in places
        )

    def tracked(self, plane: Plane) -> TrackedPile:
        """As the rest of the program knows it, in the pixels of this plane."""
        if self.is_on_table or self.laid:
            movement = plane.inverse @ self.plane.matrix
            if np.abs(mapped(movement, self.pile.centre) - self.pile.centre).max() > _REDRAWN_PX:
                self.pile, self.plane = moved(self.pile, movement), plane
        return TrackedPile(
            self.id,
            self.pile,
            self.lies,
            self.since,
            self.seen_at,
            self.landing.not_up_at,
            self.landing.down_by,
            self.laid,
            self.content is Verdict.MISMATCH,
            self.content if isinstance(self.content, Rank) else None,
            tuple(self.sightings.values()),
            self.together,
            self.came_from.id if self.came_from else None,
            self.lifted,
            self.unseen,
            self.changed_at,
            self.arms,
            self.slid,
            self.landing.empty_since,
            tuple((x, y) for x, y in map(plane.to_picture, self.sources)),
        )


def _is_on_the_spot(old: SeenCard, new: SeenCard) -> bool:
    return dist(old.index_at, new.index_at) < _SAME_SPOT * new.index_height_px
