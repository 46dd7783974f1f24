"""Says where each new stay came from. Each card exists once, so cards say it best."""

from collections.abc import Callable, Sequence
from math import dist, inf

from companion.game.cards import Card, Rank
from companion.game.piles import PILE_SIZE
from companion.game.table import LIFTED_S, Lies
from companion.vision.tracking.places import LYING_S
from companion.vision.tracking.stays import Stay

MOVED = 0.7
"""Cards that have gone further than this many card lengths have begun a new stay."""

# One that turns up further than this from where it went has been slid, which takes this long.
_NEARBY, _SLIDE_S = 1.6, 2.5
# The kinship of two stays of one rank. A shared card gives more, and a guess less.
_BY_RANK = 2.0


def link(stays: Sequence[Stay], can_be_known_again: Callable[[Stay], bool]) -> None:
    """A link that was only a guess is made again as more is read."""
    sources = [s for s in stays if s.laid and s.is_face_up and not s.is_a_joker]
    for stay in stays:
        known = stay.came_from
        is_open = not known or known.is_unread or stay.is_unread or _is_another(known, stay)
        is_open |= stay.seen_at < stay.since + LYING_S
        if is_open and stay.reading and stay.is_face_up and (stay.laid or stay.sightings):
            earlier = (s for s in sources if s is known or can_be_known_again(s))
            source = _likeliest(stay, [s for s in earlier if s.since < stay.since], stays)
            _take_from(source, stay, stays)
    unlinked = [s for s in stays if s.reading and s.is_face_up and not s.came_from]
    for heir in stays:
        top = heir.came_from
        if top and top.lies is Lies.AWAY and dist(heir.centre, top.centre) > MOVED:
            for stay in unlinked:
                stay.uncover(top)


def _likeliest(new: Stay, earlier: list[Stay], stays: Sequence[Stay]) -> Stay | None:
    """Unread cards that lay on the table while these were in a hand are other cards."""
    fans = (s for s in stays if s.together and not s.laid and s.content is new.content)
    held_at = max((fan.since for fan in fans if fan.since < new.since), default=inf)
    possible = (old for old in earlier if not (old.is_unread and old.since < held_at < old.seen_at))
    ranked = sorted(((_kinship(old, new), old) for old in possible), key=_by_claim)
    free = [old for kinship, old in ranked if kinship and _is_free(old, new, stays)]
    # A card that left its place before one of those piles was laid has come by way of it.
    by_way_at = max((old.since for old in free if _leads_to(old, new)), default=-inf)
    return next((old for old in free if old.seen_at >= by_way_at or old.was_whole), None)


def _leads_to(old: Stay, new: Stay) -> bool:
    """Whether it lay at this place, or lay at another and went just as this came."""
    is_a_pile = old.seen_at - old.since > LYING_S
    return dist(old.centre, new.centre) < MOVED or (is_a_pile and _went_as_it_came(old, new))


def _went_as_it_came(old: Stay, new: Stay) -> bool:
    """The camera vouches for a pile from when its place was covered, which may be too soon."""
    return abs(new.landing.down_by - old.seen_at) < _SLIDE_S


def _by_claim(pair: tuple[float, Stay]) -> tuple[float, ...]:
    return -pair[0], -pair[1].seen_at, -pair[1].since


def _take_from(source: Stay | None, new: Stay, stays: Sequence[Stay]) -> None:
    if source and source is not new.came_from:
        for rival in () if _is_a_heap(source) else _heirs(source, stays):
            rival.came_from = None
    if source and not source.reading:
        source.lies, source.is_on_top = Lies.AWAY, False
        source.is_only_lost &= not source.is_found_again_as(new)
    new.came_from = source


def _is_free(old: Stay, new: Stay, stays: Sequence[Stay]) -> bool:
    """A heap may part into several piles. Any other is laid in one place, by way of a hand."""
    rivals = (heir for heir in _heirs(old, stays) if heir is not new)
    return _is_a_heap(old) or all(_has_the_better_claim(new, heir, old) for heir in rivals)


def _is_a_heap(stay: Stay) -> bool:
    return stay.content is None and not stay.is_unread


def _heirs(old: Stay, stays: Sequence[Stay]) -> list[Stay]:
    return [stay for stay in stays if stay.came_from is old and (stay.laid or stay.is_on_table)]


def _has_the_better_claim(new: Stay, heir: Stay, old: Stay) -> bool:
    """Only a guess gives way. It does not to another, if the new stay may have come by it."""
    claim, held = _kinship(old, new), _kinship(old, heir)
    is_between = heir.seen_at < new.since and dist(heir.centre, old.centre) < MOVED
    return held < min(claim, _BY_RANK) and not (is_between and claim < _BY_RANK)


def _kinship(old: Stay, new: Stay) -> float:
    """How well the old stay explains the new: by a card, by its rank, or by going as it came."""
    is_forgotten = new.since - old.seen_at > LIFTED_S and old.lies is Lies.AWAY
    if (is_forgotten and not old.was_whole) or _is_another(old, new):
        return 0.0
    distance = dist(old.centre, new.centre)
    # A pile that looks as it did has not gone far off, whatever one card seems to say.
    shared = _passed_on(old, new)
    is_as_it_was = all(old.stirred_at < old.sightings[card].until for card in shared)
    if len(shared) > (old.lies is Lies.IN_VIEW and is_as_it_was and distance > _NEARBY):
        return _BY_RANK + len(shared)
    if old.reading or old.seen_at > new.since:
        return 0.0
    has_gone = old.lies is not Lies.HIDDEN or distance < MOVED
    if has_gone and isinstance(old.content, Rank) and old.content is new.content:
        return _BY_RANK
    bare_at = new.landing.not_up_at
    is_in_reach = distance < _NEARBY or (_went_as_it_came(old, new) and not old.is_only_lost)
    is_unknown = old.is_unread or (new.is_unread and distance < MOVED)
    is_it = old.lies is Lies.AWAY and is_unknown and is_in_reach
    came_after = distance < MOVED or (bare_at is not None and bare_at >= old.seen_at)
    # A pile slides far as easily as near, but does not wait on its way.
    gap = distance if distance < _NEARBY else _NEARBY + abs(new.landing.down_by - old.seen_at)
    return (came_after + 1 / (1 + gap)) / 2 if is_it else 0.0


def _passed_on(old: Stay, new: Stay) -> set[Card]:
    shared = old.sightings.keys() & new.sightings.keys()
    return {card for card in shared if old.sightings[card].until <= new.since}


def _is_another(old: Stay, new: Stay) -> bool:
    """Whether they are of two ranks. One stray card on a pile does not make it that pile."""
    are_ranks = isinstance(old.content, Rank) and isinstance(new.content, Rank)
    are_two = are_ranks and old.content is not new.content
    return are_two and len(_passed_on(old, new)) < PILE_SIZE - 1
