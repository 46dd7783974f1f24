"""Remembers piles from frame to frame, so that a passing hand changes nothing."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from companion.game.alphabets import LETTERED_RANKS
from companion.game.cards import Card
from companion.game.piles import PILE_SIZE, Doubt, Pile, Verdict
from companion.game.table import TrackedPile
from companion.vision.models.detections import Vector
from companion.vision.models.windows import mapped
from companion.vision.reading.piles import FoundPile
from companion.vision.tracking.cells import Cells, Grid, count, grown, joined_to, share
from companion.vision.tracking.tabletop import Ground
from companion.vision.tracking.tally import Tally, cards_of, new_id, says_the_same
from companion.vision.tracking.thumbnail import Difference, Thumbnail

# A pile shows while no more than this share of it has changed: a thumb may lie on it.
_THUMB = 0.3
# One cell can change by chance. This many are a change in the pile.
_CHANGED_CELLS = 2
# Outlines are this far out, in card lengths, and cards cast a shadow.
_MARGIN = 0.14
# Two outlines are at one place if this share of the smaller lies in the other.
_SAME_PLACE = 0.45
# A place is bare when this share of it is. The rest may lie under a hand that is beside it.
_BARE = 0.65
# An index that is this near where it was, in index heights, has not moved.
_UNMOVED = 0.5
# A pile that this many looks in a row cannot find, with no arm on it, is not there.
_MISSES = 3
# Found again within this time, it was slid and never left the table.
_SLIDE_S = 0.7
# Something with arm along this share of its edge may be part of the arm.
_ARM_AROUND = 0.1
# A card this long shows its index plainly.
_PLAIN_CARD_PX = 85.0


@dataclass(eq=False)
class Place:
    """The cells of a pile's outline, those with a margin, and those of its indices."""

    cells: Cells
    around: Cells
    indices: Cells

    @classmethod
    def of(cls, found: FoundPile, grid: Grid) -> "Place":
        cells, indices = grid.under(found.pile.outline), grid.nowhere()
        indices[grid.at([seen.index_at for seen in found.pile.cards])] = True
        margin = max(1, round(_MARGIN * found.card_length_px / grid.cell_wh[0]))
        return cls(cells, grown(cells, margin), grown(indices) & cells)

    def overlap(self, other: "Place") -> float:
        return max(share(self.cells, other.cells), share(other.cells, self.cells))


@dataclass(eq=False)
class PileTrack:
    """`matching`: it looks as when it was read. `touched`: it has not done so all the time since.

    `stirred`: it may not be just what was read, if only because a thumb lies on it.
    """

    id: int
    tally: Tally
    place: Place
    since: float
    found_at: float
    read_at: float
    not_up_at: float | None
    matching: bool = True
    touched: bool = False
    stirred: bool = False
    misses: int = 0
    gone_at: float = math.inf

    @property
    def found(self) -> FoundPile:
        return self.tally.found

    @property
    def pile(self) -> Pile:
        return self.found.pile

    @property
    def seen(self) -> bool:
        """A card can be swapped for its like under a hand, so faces must be read again first."""
        return self.matching and (self.pile.face_down or not self.touched)

    @property
    def done(self) -> bool:
        four_of_a_kind = self.pile.verdict is Verdict.FOUR_OF_A_KIND
        return four_of_a_kind and len(self.tally.confirmed) == PILE_SIZE

    @property
    def shows_no_face(self) -> bool:
        """A back can look like a face, but plainly has no index that can be read."""
        pile = self.pile
        plain = pile.doubt in (None, Doubt.UNREAD) and self.found.card_length_px >= _PLAIN_CARD_PX
        return pile.face_down or (plain and not pile.cards and self.tally.agreeing > 1)

    @property
    def in_doubt(self) -> bool:
        """Whether it may hold a card that could not be read."""
        return self.pile.doubt is Doubt.UNREAD or 1 < len(self.pile.cards) < PILE_SIZE

    @property
    def times_read(self) -> int:
        return self.tally.count + self.misses

    def tracked(self, doubles: frozenset[Card]) -> TrackedPile:
        confirmed, looks = self.tally.confirmed, self.tally.agreeing
        if doubles and self.pile.verdict is not Verdict.FOUR_OF_A_KIND:
            confirmed -= doubles
        return TrackedPile(
            self.id, self.pile, self.seen, self.since, self.not_up_at, confirmed, looks
        )


class Memory:
    def __init__(self, grid: Grid) -> None:
        self.tracks: list[PileTrack] = []
        self._gone: list[PileTrack] = []
        self._as_read = Thumbnail.unlike_any(grid)
        self._changed = grid.nowhere()
        self._not_up_at = np.full(grid.shape, -np.inf)

    def around(self, tracks: Iterable[PileTrack]) -> Cells:
        return reduce(np.logical_or, (t.place.around for t in tracks), np.zeros_like(self._changed))

    def cells(self, tracks: Iterable[PileTrack]) -> Cells:
        return reduce(np.logical_or, (t.place.cells for t in tracks), np.zeros_like(self._changed))

    def with_neighbours(self, cells: Cells) -> Cells:
        """These cells, and every face-up pile that touches them or touches another that does."""
        face_up = [track for track in self.tracks if track.pile.cards]
        cluster = joined_to(cells, self.cells(face_up) | cells)
        return cells | (self.cells(face_up) & cluster)

    def compare(self, thumbnail: Thumbnail, noise: Vector) -> None:
        self._changed = Difference(thumbnail, self._as_read).changed(noise)

    @property
    def showing(self) -> Cells:
        """The cells of piles that look as they did when they were read."""
        return self.around(self.tracks) & ~self._changed

    def recognise(self, covered: Cells) -> None:
        """Note which piles look as they did."""
        for track in self.tracks:
            changed = self._changed & track.place.cells
            stirred = count(changed) >= _CHANGED_CELLS
            track.matching = not stirred or (
                share(changed, track.place.cells) <= _THUMB
                and (track.pile.face_down or _only_a_thumb(changed, track.place, covered))
            )
            track.touched |= not track.matching
            track.stirred = stirred or (track.stirred and track.touched and not track.seen)

    def lose_sight(self) -> None:
        for track in self.tracks:
            track.matching, track.touched, track.stirred = False, True, True

    def doubt_letters(self) -> None:
        """The deck's letters have new meanings, so aces and courts must be read again."""
        for track in self.tracks:
            lettered = any(seen.card.rank in LETTERED_RANKS for seen in track.pile.cards)
            if lettered or track.pile.doubt is Doubt.UNREAD:
                track.touched = track.stirred = True

    def learn(
        self, found: FoundPile, place: Place, thumbnail: Thumbnail, arms: Cells, at: float
    ) -> None:
        """Take in a pile that this frame shows, unless the arms on it explain what was read."""
        near = [track for track in self.tracks if (track.place.around & place.cells).any()]
        if not place.cells.any() or self._looked_again(found, place, near, at):
            return
        here = [t for t in near if t.read_at < at and t.place.overlap(place) > _SAME_PLACE]
        cards = cards_of(found.pile)
        kin = [track for track in near if cards & cards_of(track.pile)]
        old = max(kin or here, key=lambda track: _likeness(track, found, place), default=None)
        if old and _is_part_of(found.pile, old.pile) and (old.place.around & arms).any():
            old.read_at = at
            return
        # A patterned sleeve can pass for a card's back, but it does not lie on the table alone.
        new_back = found.pile.face_down and not (old and old.pile.face_down)
        if new_back and _is_part_of_an_arm(place, arms):
            return
        track = self._track(found, place, self._same_pile(found, old, at), near, at)
        for other in near:
            if other in kin or (other in here and not other.seen):
                self._remove(other, at)
        self._gone = [other for other in self._gone if other.id != track.id]
        self.tracks = [*(other for other in self.tracks if other.id != track.id), track]
        self._as_read.take(thumbnail, place.around)
        self._changed &= ~place.around

    def put_off(self, track: PileTrack, at: float) -> None:
        """A look at a track's place found cards in the way, or on the move."""
        if track.read_at < at:
            track.read_at = at
            track.misses = max(track.misses, 1)

    def miss(self, track: PileTrack, covered: Cells, at: float) -> None:
        """A look at a track's place did not find it."""
        track.read_at = at
        if not track.stirred:
            track.tally.miss()
        elif not (track.place.cells & covered).any():
            track.misses += 2 if self._mostly_changed(track) else 1
        if track.tally.outvoted or track.misses >= _MISSES:
            self._remove(track, at)

    def clear(self, ground: Ground, unread_faces: Cells, at: float) -> None:
        """Let go of the piles whose place is bare or whose cards lie elsewhere.

        Then note where no pile is face up, nor anything that may be one.
        """
        in_sight = {card for track in self.tracks if track.seen for card in track.tally.confirmed}
        for track in [track for track in self.tracks if not track.matching]:
            changed = track.place.cells & self._changed
            bare = self._mostly_changed(track) and share(ground.bare, changed) >= _BARE
            if bare or not in_sight.isdisjoint(cards_of(track.pile)):
                self._remove(track, at)
        face_down = self.around(t for t in self.tracks if t.seen and t.shows_no_face)
        face_up = self.around(t for t in self.tracks if not t.shows_no_face)
        self._not_up_at[(ground.bare | (face_down & ~self._changed)) & ~face_up & ~unread_faces] = (
            at
        )

    def unvouch(self, place: Place) -> None:
        """The pile at this place lay there before it was first read, for who knows how long."""
        self._not_up_at[place.around] = -np.inf
        for track in self.tracks:
            if track.place is place:
                track.not_up_at = None

    def shift(self, movement: Vector, grid: Grid) -> None:
        """Follow a camera that has moved. Each pile must then be read again."""
        self._not_up_at[:] = -np.inf
        self._gone, self._changed = [], ~grid.nowhere()
        self._as_read = Thumbnail.unlike_any(grid)
        for track in self.tracks:
            track.tally.move_to(_moved(track.found, movement))
            track.place = Place.of(track.found, grid)
        self.tracks = [track for track in self.tracks if track.place.cells.any()]
        self.lose_sight()

    def piles(self) -> tuple[TrackedPile, ...]:
        """A card that shows in two places is misread in one, so only four of a kind keep it."""
        shown = Counter(
            card for track in self.tracks if track.seen for card in cards_of(track.pile)
        )
        doubles = frozenset(card for card, times in shown.items() if times > 1)
        return tuple(track.tracked(doubles) for track in sorted(self.tracks, key=lambda t: t.id))

    def _looked_again(
        self, found: FoundPile, place: Place, near: list[PileTrack], at: float
    ) -> bool:
        """Count the reading as one more look at piles that have not stirred, if that is all it is.

        Looks differ on where piles that touch end. Only four of a kind is reason to regroup them.
        """
        cards = cards_of(found.pile)
        owners = [t for t in near if not t.stirred and _shares(t, found, place)]
        held = [cards_of(track.pile) for track in owners]
        regroups = found.pile.verdict is Verdict.FOUR_OF_A_KIND and cards not in held
        if not owners or regroups or not cards <= frozenset().union(*held):
            return False
        for track in owners:
            before = track.pile
            if track.found_at < at:
                track.tally.add(found, whole=len(owners) == 1 and track.read_at < at)
            track.read_at = at
            if not says_the_same(before, track.pile):
                track.since = at
        return True

    def _same_pile(self, found: FoundPile, old: PileTrack | None, at: float) -> PileTrack | None:
        """The pile that this one was before, where its cards or its place tell."""
        cards = cards_of(found.pile)
        if old and cards & cards_of(old.pile):
            return old
        gone = [track for track in self._gone if at - track.gone_at < _SLIDE_S]
        lost = (*(track for track in self.tracks if not track.seen), *reversed(gone))
        return next((track for track in lost if len(cards & cards_of(track.pile)) > 1), old)

    def _track(
        self,
        found: FoundPile,
        place: Place,
        old: PileTrack | None,
        near: list[PileTrack],
        at: float,
    ) -> PileTrack:
        # Most of its place must have been clear, for the pile cannot have been there.
        clear_at = float(np.quantile(self._not_up_at[place.cells], 1 - _BARE, method="lower"))
        not_up_at = clear_at if math.isfinite(clear_at) and not found.pile.face_down else None
        earlier = [track for track in (*near, old) if track and track.found_at < at]
        stayed = old if old and at - old.gone_at < _SLIDE_S else None
        before = stayed.tally if stayed and stayed in earlier else None
        tally = Tally(found, [track.tally for track in earlier], before)
        track = PileTrack(old.id if old else new_id(), tally, place, at, at, at, not_up_at)
        if stayed and says_the_same(stayed.pile, found.pile):
            track.since = stayed.since
        if stayed and cards_of(stayed.pile) & cards_of(found.pile):
            track.not_up_at = stayed.not_up_at
        return track

    def _mostly_changed(self, track: PileTrack) -> bool:
        return share(self._changed, track.place.cells) > 1 - _SAME_PLACE

    def _remove(self, track: PileTrack, at: float) -> None:
        self.tracks.remove(track)
        track.gone_at = at
        self._gone = [*(t for t in self._gone if at - t.gone_at < _SLIDE_S), track]


def _is_part_of_an_arm(place: Place, arms: Cells) -> bool:
    """An arm is larger than a pile. Less may be only the pile's own edge."""
    edge = grown(place.around) & ~place.around
    return share(arms, edge) > _ARM_AROUND and count(joined_to(edge, arms)) > count(place.cells)


def _only_a_thumb(changed: Cells, place: Place, covered: Cells) -> bool:
    telling = changed & (place.indices | ~grown(covered))
    return count(telling) < _CHANGED_CELLS


def _likeness(track: PileTrack, found: FoundPile, place: Place) -> tuple[int, int]:
    """By the cards that they share and then by age, or else by how far they overlap."""
    shared = cards_of(track.pile) & cards_of(found.pile)
    return len(shared), -track.id if shared else count(track.place.cells & place.cells)


def _shares(track: PileTrack, found: FoundPile, place: Place) -> bool:
    if found.pile.cards:
        return bool(cards_of(track.pile) & cards_of(found.pile))
    same_kind = track.pile.face_down == found.pile.face_down
    return same_kind and track.place.overlap(place) > _SAME_PLACE


def _is_part_of(new: Pile, old: Pile) -> bool:
    """Whether the new reading is only what a hand on the old pile would leave of it."""
    was = {seen.card: seen.index_at for seen in old.cards}
    unmoved = [
        seen.card in was
        and math.dist(was[seen.card], seen.index_at) < _UNMOVED * seen.index_height_px
        for seen in new.cards
    ]
    less = len(new.cards) < len(old.cards) or (new.doubt is not None and old.doubt is None)
    return less and bool(unmoved) and all(unmoved)


def _moved(found: FoundPile, movement: Vector) -> FoundPile:
    def point(old: tuple[float, float]) -> tuple[float, float]:
        x, y = mapped(movement, old).tolist()
        return x, y

    pile = found.pile
    cards = tuple(replace(seen, index_at=point(seen.index_at)) for seen in pile.cards)
    outline = tuple(map(point, pile.outline))
    pile = replace(pile, centre=point(pile.centre), outline=outline, cards=cards)
    return replace(found, pile=pile, corners=[])
