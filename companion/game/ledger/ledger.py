"""The ledger: a referee's memory that the sevens are done, and the king is still in the middle."""

import math
from collections.abc import Iterable
from dataclasses import replace

from companion.game.cards import Card
from companion.game.ledger.following import (
    LIFTED_S,
    Trail,
    is_at_home,
    is_touched_by_strays,
    lifted_for,
    members,
    note_unread_slides,
)
from companion.game.ledger.groups import (
    Group,
    Hiding,
    fans_in,
    groups_in,
    is_hand_in_middle,
    is_out_of_hand,
)
from companion.game.ledger.proving import SeenInHand, with_proofs
from companion.game.ledger.tally import KnownPile, Lies, Tally, lies_on, radius
from companion.game.lineup import LineUp
from companion.game.piles import PILE_SIZE, Doubt, Pile, SeenCard, Verdict
from companion.game.seating.ownership import SeatedTable

SETTLES_S = 1.0
"""A card that is tossed down is taken up again, or seen to be the middle's, within this."""

STILL_S = 1.0
"""No hand holds cards quite still for this long, so they are lying, whatever is beside them."""

STIR = 0.03
"""Of a pile's radius. Two readings of a pile that has not moved agree better than this."""


class Ledger:
    """Show it every frame of a game. `earlier` takes up a game that was interrupted."""

    def __init__(
        self, line_up: LineUp, earlier: Iterable[KnownPile] = (), next_id: int = 1
    ) -> None:
        self._sides = line_up.sides
        self._trails = [Trail(known, None, -math.inf, -math.inf) for known in earlier]
        self.next_id = next_id
        self._hiding = Hiding()
        self._in_hand = SeenInHand()
        self._reseating = False
        self._still: list[Group] | None = None
        """A frame that changed nothing, as most do, and that would change nothing again."""

    @property
    def piles(self) -> list[KnownPile]:
        return [trail.known for trail in self._trails]

    def reseat(self) -> None:
        """The seats have been moved, so each pile on the table is whose it now seems to be."""
        self._reseating = True

    def observe(self, table: SeatedTable, caller: int | None = None) -> Tally:
        """`caller` is the side that is being asked to show its piles."""
        if table.view.blind:
            piles = map(_hidden, self.piles)
            return Tally(table.at, tuple(piles), (table.at,) * len(self._sides), blind=True)
        groups, fans = groups_in(table), fans_in(table.view, self.piles)
        if groups == self._still and not fans and not self._reseating:
            for trail in self._trails:
                trail.note(table.at)
        else:
            before = self.piles
            self._follow(groups, table)
            for fan in fans:
                self._hold_up(fan, caller, table.at)
            self._prove(table.at)
            is_still = self.piles == before and not any(map(_is_timed, before))
            self._still = groups if is_still else None
        return Tally(
            table.at,
            tuple(self.piles),
            self._hiding.observe(table),
            hand_in_middle=is_hand_in_middle(table),
            fan_held=bool(table.view.held),
        )

    def _follow(self, groups: list[Group], table: SeatedTable) -> None:
        self._trails = [trail for trail in self._trails if _put_back(trail)]
        homes: dict[int | None, Group] = {group.tracked.id: group for group in groups}
        loose = [
            trail
            for trail in self._trails
            if trail.known.owner is not None and not is_at_home(trail, homes.get(trail.track))
        ]
        shown: list[Trail] = []
        for group in sorted(groups, key=lambda group: -len(group.cards)):
            for trail in self._take(group, loose, shown, table):
                shown.append(trail)
                loose = [other for other in loose if other is not trail]
        unshown = [t for t in self._trails if t not in shown and self._miss(t, groups, table.at)]
        self._trails = sorted(shown + unshown, key=lambda trail: trail.known.id)
        self._turn_down()
        note_unread_slides(self._trails)
        self._settle(groups, table)

    def _prove(self, at: float) -> None:
        piles = with_proofs(self._in_hand.vouch_for(self.piles, at))
        proved = {known.id: known for known in piles}
        self._trails = [trail for trail in self._trails if trail.known.id in proved]
        for trail in self._trails:
            trail.known = proved[trail.known.id]

    def _take(
        self, group: Group, loose: list[Trail], shown: list[Trail], table: SeatedTable
    ) -> list[Trail]:
        """Share a group's cards among the piles that it is made of."""
        at, tracked = table.at, group.tracked
        free = [trail for trail in self._trails if trail not in shown]
        here = [trail for trail in free if trail.track == tracked.id]
        is_unread = not group.cards and not tracked.pile.face_down
        if not tracked.seen or (is_unread and any(t.known.pile.cards for t in here)):
            return []
        if any(_is_rest_of_fan(group, trail.known) for trail in shown):
            return []
        found = members(group, free, loose, at)
        rest = group.cards - {c for trail in found for c in group.of_rank(trail.known.rank)}
        piles = [trail for trail in found if not trail.known.stray]
        if len(piles) == 1 and _is_one_pile(piles[0], group, found, bool(rest), table):
            return [self._show(piles[0], group, group.whole(), at)]

        unproven = sum(trail.known.proven is None for trail in piles) + (len(rest) > 1)
        for trail in found:
            is_told_apart = trail.known.proven is not None or (unproven <= 1 and not rest)
            part = group.of_rank(trail.known.rank)
            self._show(trail, group, group.part(part, None if is_told_apart else Doubt.CROWDED), at)
        if found and not rest:
            return found
        other = next((t for t in here if t not in found and _could_become(t.known, group)), None)
        if other is None:
            other = self._begin(group, [t for t in here if t not in found], at)
            other.known = replace(other.known, stray=bool(found) and len(rest) == 1)
        doubt = None if unproven <= 1 and len(rest) <= PILE_SIZE else Doubt.CROWDED
        pile = group.part(rest, doubt) if found else group.whole()
        return [*found, self._show(other, group, pile, at)]

    def _begin(self, group: Group, replaced: list[Trail], at: float) -> Trail:
        tracked = group.tracked
        under = [t for t in replaced if t.known.is_finished and t.known.is_on_table]
        known = KnownPile(
            self.next_id,
            group.seat,
            Lies.IN_VIEW,
            group.whole(),
            min(at, tracked.since),
            tracked.not_up_at,
            self._hiding.over(tracked.pile),
            covers=(under[0].known.id, under[0].seen_at) if under else None,
        )
        self.next_id += 1
        return Trail(known, tracked.id, at, at, stirred_at=at)

    def _show(self, trail: Trail, group: Group, pile: Pile, at: float) -> Trail:
        known, tracked = self._arrived(trail, group, pile, at), group.tracked
        if math.dist(pile.centre, known.pile.centre) > STIR * radius(pile):
            trail.stirred_at = at
        now = replace(known, lies=Lies.IN_VIEW, pile=pile, astride=group.astride)
        shown = now.cards | known.shown if now.rank and now.rank is known.rank else now.cards
        stray = known.stray and len(now.cards) == 1 and trail.track == tracked.id
        trail.known = replace(now, shown=shown, stray=stray, owner=_owner(now, shown, group))
        trail.track = tracked.id
        trail.note(at)
        if len(group.cards) == group.read:
            trail.steady = now.cards
        return trail

    def _arrived(self, trail: Trail, group: Group, pile: Pile, at: float) -> KnownPile:
        """The known pile, with a new time of arrival if it has been put down afresh."""
        known, tracked = trail.known, group.tracked
        if known.proven and known.laid:
            return known
        not_up_at = tracked.not_up_at
        was_lifted = (not_up_at or -math.inf) > trail.seen_at or known.lies is Lies.AWAY
        is_mended = known.rank is None and not known.cards <= group.cards
        is_turned_up = pile.shows_a_face and not known.pile.shows_a_face
        was_in_hand = not known.laid and not lies_on(pile.centre, known.pile)
        if is_turned_up or was_in_hand:
            not_up_at = max(trail.seen_at, not_up_at or -math.inf)
        elif not (was_lifted or is_mended or trail.track != tracked.id):
            return known
        return replace(
            known,
            first_seen=min(at, tracked.since)
            if not_up_at is None
            else max(tracked.since, not_up_at),
            not_up_at=not_up_at,
            hidden_from=self._hiding.over(pile),
            laid=False,
            settled=known.settled and not is_turned_up,
        )

    def _hold_up(self, fan: Group, caller: int | None, at: float) -> None:
        """A fan is hard to read against the table, so only a whole one counts for anything."""
        pile, lifted = fan.whole(), lifted_for(fan, self._trails, self._sides, caller, at)
        if lifted:
            known = lifted.known
            held = replace(
                known, lies=Lies.HELD, pile=replace(pile, doubt=None), shown=fan.cards, laid=True
            )
            lifted.known, lifted.lying = held, known
        elif pile.verdict is Verdict.FOUR_OF_A_KIND:
            self._in_hand.note(pile.cards[0].card.rank, at)
        elif (
            pile.verdict is Verdict.MISMATCH and pile.doubt is None and len(fan.cards) == PILE_SIZE
        ):
            known = KnownPile(self.next_id, None, Lies.HELD, pile, at)
            self._trails.append(Trail(known, None, at, at))
            self.next_id += 1

    def _miss(self, trail: Trail, groups: list[Group], at: float) -> bool:
        """Say where a pile is that this frame does not show. False if it is to be forgotten."""
        known = trail.known
        own = next((g for g in groups if g.tracked.id == trail.track), None)
        is_unread = own and not own.cards and not own.tracked.pile.face_down
        if own and known.is_on_table and (not own.tracked.seen or is_unread):
            trail.known = _hidden(known)
            trail.note(at)
            return True
        is_worth_finding = known.rank is not None or (known.settled and not known.pile.cards)
        if known.owner is None or not known.could_be_finished or not is_worth_finding:
            return False
        if known.lies is Lies.STACKED:
            return True
        face_up = (g.tracked.pile for g in groups if not g.tracked.pile.face_down)
        is_covered = any(lies_on(known.pile.centre, pile) for pile in face_up)
        if known.is_on_table and known.is_finished and is_covered:
            trail.known = replace(known, lies=Lies.STACKED)
            return True
        trail.known = replace(known, lies=Lies.AWAY)
        return known.proven is not None or at - trail.on_table_at <= LIFTED_S

    def _turn_down(self) -> None:
        """A new face-down pile that is one too many is a missing face-up one, turned over."""
        for side in self._sides:
            own = [trail for trail in self._trails if trail.known.owner == side.index]
            backs = [t.known for t in own if t.known.pile.face_down]
            surplus = len(backs) + sum(t.known.is_finished for t in own) - side.piles_needed
            for trail in own:
                is_missing = trail.known.lies is Lies.AWAY and trail.known.proven is not None
                since = [back for back in backs if back.first_seen >= trail.seen_at]
                in_place = any(lies_on(back.pile.centre, trail.known.pile) for back in since)
                if is_missing and since and (surplus > 0 or in_place):
                    trail.known, surplus = replace(trail.known, proven=None), surplus - 1

    def _settle(self, groups: list[Group], table: SeatedTable) -> None:
        seats = {group.tracked.id: group.seat for group in groups}
        for trail in self._trails:
            known = trail.known
            if self._reseating and trail.track in seats:
                known = replace(known, owner=seats[trail.track])
            if known.is_on_table and known.owner is not None:
                across = round(table.chart.across(known.pile.centre, known.owner), 3)
                laid = known.laid or (
                    known.is_seen
                    and (
                        table.at - trail.stirred_at >= STILL_S
                        or is_out_of_hand(known.pile, table.view)
                    )
                )
                is_old = known.not_up_at is None or table.at - known.first_seen >= SETTLES_S
                settled = known.settled or (laid and is_old)
                if (across, laid, settled) != (known.across, known.laid, known.settled):
                    known = replace(known, across=across, laid=laid, settled=settled)
            trail.known = known
        self._reseating = False


def _put_back(trail: Trail) -> bool:
    """Keep only what a fan in the last frame showed. False for one that was nobody's."""
    if trail.lying:
        lying, held, trail.lying = trail.lying, trail.known, None
        if held.rank is not None:
            card = SeenCard(held.pile.cards[0].card, lying.pile.centre, 0.0, 1.0)
            pile = replace(lying.pile, cards=lying.pile.cards or (card,))
            lying = replace(lying, pile=pile, shown=held.shown, proven=held.proven, laid=True)
        trail.known = lying
    return trail.known.lies is not Lies.HELD


def _is_timed(known: KnownPile) -> bool:
    """Whether time alone will change it."""
    if known.lies is Lies.AWAY:
        return known.proven is None
    return known.lies is Lies.HELD or (
        known.owner is not None and not (known.laid and known.settled)
    )


def _hidden(known: KnownPile) -> KnownPile:
    return replace(known, lies=Lies.HIDDEN) if known.is_seen else known


def _owner(known: KnownPile, shown: frozenset[Card], group: Group) -> int | None:
    """A side's pile stays its own wherever it slides. A single card may be tossed to the middle."""
    if known.owner is None:
        return group.seat
    if group.seat is None:
        return known.owner if known.rank and len(shown) > 1 else None
    return known.owner if known.settled else group.seat


def _is_one_pile(
    pile: Trail, group: Group, found: list[Trail], has_others: bool, table: SeatedTable
) -> bool:
    if len(found) == 1 and not (has_others and is_touched_by_strays(pile, group)):
        return True
    # What seemed a stray is the pile's own fourth card, if the middle has lost none.
    is_full_fan = len(group.cards) == group.read == PILE_SIZE and not group.tracked.pile.doubt
    return is_full_fan and pile.known.proven is None and table.middle.cards_up >= PILE_SIZE


def _could_become(known: KnownPile, group: Group) -> bool:
    """Whether new cards at its place are more of this pile, and not another one on top."""
    is_same_way_up = known.pile.face_down == group.tracked.pile.face_down
    return is_same_way_up and (known.owner is None or known.rank is None)


def _is_rest_of_fan(group: Group, known: KnownPile) -> bool:
    """Whether a proven pile is spread so loosely that part of it was grouped apart."""
    if not group.cards or any(card.rank is not known.proven for card in group.cards):
        return False
    pile = group.tracked.pile
    is_beside = math.dist(pile.centre, known.pile.centre) <= radius(pile) + radius(known.pile)
    return is_beside and group.seat == known.owner and not group.cards & known.cards
