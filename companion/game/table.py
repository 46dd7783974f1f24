"""The table at one moment: what the camera sees, and what it remembers under the hands."""

import math
from dataclasses import dataclass, replace
from enum import Enum

from companion.game.cards import Card, Rank
from companion.game.piles import Pile, Point, SeenCard

Affine = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f) takes the point (x, y) to (ax + by + c, dx + ey + f)."""

UNMOVED: Affine = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)

Homography = tuple[float, ...]
"""A 3x3 matrix, row by row."""


LOOK_S = 0.08
"""A frame that comes sooner than this after the last look is seldom looked at."""

LIFTED_S = 15.0
"""A pile that is lifted is put back within this time: enough to fan it and hold it up."""

BEYOND_DOUBT = 0.98
"""A card that is read less surely than this accuses nobody."""


class Lies(Enum):
    IN_VIEW = "in view"
    HELD = "in a hand"
    HIDDEN = "hidden"
    STACKED = "under another pile"
    """Or squared on top of one, where its card is read as part of that."""
    AWAY = "away"
    """It has left its place: it has been lifted, or slid."""


@dataclass(frozen=True)
class Sighting:
    """A card that more than one look has read beyond doubt, from one time until another.

    `seen` has the surest reading. For the last `doubted_s` of that time, none was sure enough to
    accuse anyone.
    """

    seen: SeenCard
    since: float
    until: float
    doubted_s: float = 0.0

    @property
    def sure_until(self) -> float:
        return self.until - self.doubted_s

    def overlaps(self, other: "Sighting") -> bool:
        return self.since <= other.until and other.since <= self.until

    def doubles(self, other: "Sighting") -> bool:
        """Whether both are of one card at one time, so that one of them is a misreading."""
        return self.seen.card == other.seen.card and self.overlaps(other)


@dataclass(frozen=True)
class TrackedPile:
    """Cards at one place or in one hand, first seen `since` and last `seen_at`.

    When they move, or turn out to be something else, they get a new `id` that says what they
    `came_from`. No id is used twice. `pile` is how they last looked.

    Their place showed no face from `empty_since` until `not_up_at`, and the camera vouches for them
    from `down_by`. They are `laid` once they are known to be out of any hand. They may be surely
    `mixed`, or show one `rank`, and may have been seen `together` as four of a kind from one time
    until another. Cards in a hand may be any of the piles that are `lifted`, and `arms` samples the
    arms that may hold them. When they came, other piles had been `unseen`, each from some time.
    They were last found to look different at `changed_at`. They `slid` there if they came with no
    hand. `sources` are places that a face left as they came, and where nothing has been laid since.
    """

    id: int
    pile: Pile
    lies: Lies = Lies.IN_VIEW
    since: float = 0.0
    seen_at: float = 0.0
    not_up_at: float | None = None
    down_by: float = 0.0
    laid: bool = True
    mixed: bool = False
    rank: Rank | None = None
    sightings: tuple[Sighting, ...] = ()
    together: tuple[float, float] | None = None
    came_from: int | None = None
    lifted: tuple[int, ...] = ()
    unseen: tuple[tuple[int, float], ...] = ()
    changed_at: float = -math.inf
    arms: tuple[Point, ...] = ()
    slid: bool = False
    empty_since: float = 0.0
    sources: tuple[Point, ...] = ()

    @property
    def seen(self) -> bool:
        """Whether this frame shows it. If not, it is only remembered."""
        return self.lies in (Lies.IN_VIEW, Lies.HELD)

    @property
    def sighted(self) -> frozenset[Card]:
        """The cards that more than one look has ever read in it."""
        return frozenset(sighting.seen.card for sighting in self.sightings)

    @property
    def confirmed(self) -> frozenset[Card]:
        """Those of them that were in it as it last looked."""
        return self.sighted.intersection(seen.card for seen in self.pile.cards)

    def later_by(self, seconds: float) -> "TrackedPile":
        return replace(
            self,
            since=self.since + seconds,
            seen_at=self.seen_at + seconds,
            not_up_at=None if self.not_up_at is None else self.not_up_at + seconds,
            down_by=self.down_by + seconds,
            sightings=tuple(
                replace(s, since=s.since + seconds, until=s.until + seconds) for s in self.sightings
            ),
            together=self.together and (self.together[0] + seconds, self.together[1] + seconds),
            unseen=tuple((other, at + seconds) for other, at in self.unseen),
            changed_at=self.changed_at + seconds,
            empty_since=self.empty_since + seconds,
        )


@dataclass(frozen=True)
class Taking:
    """An unread card was last at this place `at` this time, in one of these `piles` if any.

    `arms` samples the arms that have since touched it, and is empty if one may have been missed. It
    may be of any `rank`, unless it was read earlier.
    """

    place: Point
    at: float
    piles: tuple[int, ...] = ()
    arms: tuple[Point, ...] = ()
    rank: Rank | None = None


@dataclass(frozen=True)
class TableView:
    """Everything known about the table when one frame was taken, which may be `lag_s` before `at`.

    `piles` are on the table, `held` ones are in a hand, and `gone` ones have been lifted or lie
    under another. `covered` samples the places where a hand or an arm is in the way. Some unread
    cards may just have been found to be `taken`, or to be `untaken` after all.

    `drift` takes points of the first frame to this one, so that seats can follow the camera.
    `plane` takes this frame's pixels to the table seen from above, in card lengths, with x to the
    picture's right and y towards its bottom. A `blind` frame is black, or the lens is covered.
    """

    at: float
    size_wh: tuple[int, int]
    piles: tuple[TrackedPile, ...] = ()
    covered: tuple[Point, ...] = ()
    drift: Affine = UNMOVED
    plane: Homography | None = None
    held: tuple[TrackedPile, ...] = ()
    gone: tuple[TrackedPile, ...] = ()
    blind: bool = False
    lag_s: float = 0.0
    taken: tuple[Taking, ...] = ()
    untaken: tuple[Taking, ...] = ()

    def repeats(self, other: "TableView") -> bool:
        """Whether it answers a frame that came too soon after that one to be looked at."""
        is_soon = 0 <= self.at - other.at < LOOK_S
        return is_soon and replace(self, at=other.at, lag_s=other.lag_s) == other

    def later_by(self, seconds: float) -> "TableView":
        """The same view on a clock that is this far ahead."""
        if not seconds:
            return self
        piles, held, gone = (
            tuple(tracked.later_by(seconds) for tracked in each)
            for each in (self.piles, self.held, self.gone)
        )
        taken, untaken = (
            tuple(replace(taking, at=taking.at + seconds) for taking in each)
            for each in (self.taken, self.untaken)
        )
        later = replace(self, at=self.at + seconds, taken=taken, untaken=untaken)
        return replace(later, piles=piles, held=held, gone=gone)
