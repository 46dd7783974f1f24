"""A player's two hands, and the moves that they make. Each move takes her clock forward."""

from collections.abc import Sequence
from dataclasses import replace
from math import pi
from pathlib import Path

import numpy as np

from companion.game.cards import Card
from companion.simulation.art.paint import Points, pick
from companion.simulation.games.director import Director, Packet, Pile
from companion.simulation.games.limbs import COVERING, FINGERTIPS, LEFT, OFF_THE_TABLE, RIGHT, Limb
from companion.simulation.games.motion import REACH_S, Body, Grip, Spot
from companion.simulation.games.pinhole import Pinhole
from companion.simulation.games.places import middle_places, seat_behind, within
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape
from companion.simulation.scenes.tables import LaidPile

# In seconds, at a pace of 1: for a hand to take cards somewhere.
CARRY_S = 0.45

# A tidy player's hand is large enough to hide a fan.
_TIDY_HAND_SIZE = 1.45
# The share of the piles that she handles at which a resting hand moves though it need not.
_RESTLESSNESS = 0.06


class Player:
    """Her left hand holds a pile, and her right goes to the middle. A `pace` of 2 is slow."""

    def __init__(
        self, name: str, piles: list[Pile], director: Director, photos: Sequence[Path]
    ) -> None:
        rng, untidy = director.rng, director.untidy
        self.name, self.piles, self.clock = name, piles, 0.0
        self.pace = rng.uniform(0.85, 1.2) if untidy else 1.0
        self._director, self._rng = director, rng
        self._held: tuple[Pile, Packet] | None = None
        self._seat = seat = seat_behind([pile.place for pile in piles])
        hand = Hand.any(rng, photos)
        if not untidy:
            hand = replace(hand, size=_TIDY_HAND_SIZE, splay=0.02)
        # An untidy player's hands never quite leave the table.
        back = rng.uniform(1.2, 2.0) if untidy else OFF_THE_TABLE
        self._left, self._right = limbs = [
            Limb(replace(hand, mirrored=side == RIGHT), seat, side, back) for side in (LEFT, RIGHT)
        ]
        game = director.game
        game.arms += [limb.arm for limb in limbs]
        self._whims = whims = game.conditions.chance(name)
        if game.conditions.bodies:
            arms = self._left.arm, self._right.arm
            game.bodies.append(Body(seat, arms, int(whims.integers(2**31))))
        self._perching = [limb for limb in limbs if whims.random() < game.conditions.resting]
        self._held_up: tuple[Pile, Packet] | None = None
        self._hands_are_off = False

    @property
    def holding(self) -> Pile | None:
        return self._held[0] if self._held else None

    @property
    def is_holding_up(self) -> bool:
        return self._held_up is not None

    def wait(self, low_s: float, high_s: float) -> None:
        self.clock += self._rng.uniform(low_s, high_s)

    def wait_until(self, at: float) -> None:
        self.clock = max(self.clock, at)

    def pick_up(self, pile: Pile) -> None:
        packet = self._grasp(self._left, pile)
        packet.grip = self._grip(self._left)
        where = Pose(*self._rng.normal(0, (0.3, 0.2, 0.1))).then(self._seat)
        spot = Spot.of(where, self._rng.uniform(0.8, 1.5), self._rng.uniform(0.6, 1.2))
        self._carry(self._left, packet, spot, self._fan(pile.cards))
        self._held, pile.face_up, pile.shown = (pile, packet), False, False

    def discard(self, card: Card, tossed: bool = False, to: LaidPile | None = None) -> None:
        pile, fan = self._in_hand()
        self._right.go(fan.spot, *self._spend(REACH_S / 2))
        self._director.carry(fan, self.clock)
        n = fan.cards.index(card)
        packet = Packet([fan.cards.pop(n)], [fan.poses.pop(n)], fan.spot, self.clock)
        pile.cards.remove(card)
        start_s, end_s = self._spend(CARRY_S)
        laid = to or self._director.room_in_middle(card, end_s, tossed)
        reached = fan.spot.towards(_spot_of(laid), 0.45 if tossed else 1)
        self._right.go(reached, start_s, end_s)
        self._director.land(packet, card, laid, end_s)
        self._right.rest(end_s)

    def take(self, card: Card) -> None:
        pile, fan = self._in_hand()
        packet = self._grasp(self._right, card)
        pile.cards.append(card)
        *poses, last = self._fan(pile.cards)
        self._director.carry(fan, self.clock)
        self._carry(self._right, packet, fan.spot, [last], 0.8 * CARRY_S)
        self._director.carry(fan, self.clock, poses=poses)
        fan.cards.append(card)
        fan.poses.append(last)
        self._right.rest(self.clock)

    def put_down(self) -> None:
        pile, packet = self._in_hand()
        self._held = None
        self._set_down(self._left, packet, pile, self._director.face_down(pile))

    def lay_up(self, pile: Pile, squared: bool = False, at: float | None = None) -> None:
        """From her hand, or turned over where it lies. It lands at `at`, or as soon as it can."""
        if at is not None:
            self.wait_until(at - self.pace * (CARRY_S + (0 if self._held else REACH_S)))
        packet = self._held[1] if self._held else self._grasp(self._left, pile)
        self._held = None
        self._set_down(self._left, packet, pile, self._director.face_up(pile, squared))

    def square(self, pile: Pile) -> None:
        self._push(pile, self._director.face_up(pile, squared=True))

    def fan(self, pile: Pile) -> None:
        """At its own place, so that a pile comes off a stack for it."""
        self._push(pile, self._director.face_up(pile))

    def nudge(self, pile: Pile) -> None:
        laid = self._director.laid(pile)
        place = Pose(*self._rng.normal(0, 0.1, 2)).then(pile.place)
        self._push(pile, laid.moved((place.x, place.y) - laid.centre))

    def slide(self, pile: Pile, to: Pose) -> None:
        """It is shoved, and goes on by itself."""
        laid = self._director.laid(pile)
        packet = self._grasp(self._right, pile, COVERING)
        self._right.rest(self.clock + 0.1)
        pile.place, (_, end_s) = to, self._spend(1.5 * CARRY_S)
        self._director.land(packet, pile, laid.moved((to.x, to.y) - laid.centre), end_s)

    def stack(self, pile: Pile, onto: Pile) -> None:
        """Crosswise on a pile that is squared."""
        below = self._director.laid(onto).poses[-1]
        place = Pose.at(self._rng.normal(0, 0.06, 2), self._rng.uniform(0, pi / 2)).then(below)
        self._push(
            pile, self._director.setting.face_up(pile.cards, Shape.SQUARED, place, self._rng)
        )
        pile.squared, pile.stacked_on = True, onto

    def hold_up(self, pile: Pile, for_s: float) -> None:
        self.raise_to_the_lens(pile)
        self.clock += for_s
        self.lower()

    def raise_to_the_lens(self, pile: Pile) -> None:
        """Fanned, until she is told to `lower` it."""
        setting, seat = self._director.setting, self._seat
        pinhole = Pinhole(setting.view, setting.table.shape[1::-1])
        over = np.array([seat.x, seat.y]) * 0.2 + self._rng.normal(0, 0.25, 2)
        spot = pinhole.before_the_lens(over, self._rng.uniform(0.35, 0.6))
        if setting.viewpoint is Viewpoint.ABOVE:
            spot = spot._replace(angle=seat.angle, pitch=0.1)
        spot = spot._replace(angle=spot.angle + self._rng.normal(0, 0.15))
        packet = self._grasp(self._right, pile)
        packet.grip = self._grip(self._right)
        self._carry(self._right, packet, spot, self._fan(pile.cards), 1.3 * CARRY_S)
        self._held_up, pile.shown = (pile, packet), True

    def lower(self) -> None:
        """What she holds up is put back squared."""
        assert self._held_up, f"{self.name} holds nothing up"
        (pile, packet), self._held_up = self._held_up, None
        self._set_down(self._right, packet, pile, self._director.face_up(pile, squared=True))

    def settle(self, at: float, over_s: float = REACH_S) -> None:
        """Those of her hands that rest among the piles go there."""
        for limb in () if self._hands_are_off else self._perching:
            limb.perch(self._whims, self._to_keep_clear(), at, over_s)

    def take_hands_off(self) -> None:
        """Until she puts them back. A pile that she holds goes with them."""
        if self._hands_are_off:
            return
        self._hands_are_off = True
        for limb in (self._left, self._right):
            limb.withdraw(self.clock)
        if self._held:
            lap = Spot.of(Pose(-1.3, OFF_THE_TABLE - 1).then(self._seat), roll=pi)
            self._director.carry(self._held[1], self.clock)
            self._director.carry(self._held[1], self._spend(CARRY_S)[1], lap)

    def put_hands_back(self) -> None:
        self._hands_are_off = False
        for limb in (self._left, self._right):
            limb.come_back(self.clock)
        self.settle(self.clock)

    def cover(self, pile: Pile) -> None:
        """Her left hand, which has just laid the pile, stays flat on it until `uncover`."""
        spot = _spot_of(self._director.laid(pile))
        self._left.go(spot, self.clock - CARRY_S * self.pace, self.clock, COVERING)

    def uncover(self) -> None:
        self._left.rest(self.clock)

    def slip_in(self, card: Card, pile: Pile, instead_of: Card | None = None) -> None:
        """From the middle into a squared pile. The card that it replaces is palmed."""
        director = self._director
        packet = self._grasp(self._right, card)
        laid = director.laid(pile)
        self._carry(self._right, packet, _spot_of(laid), [Pose()])
        director.lift(pile, self.clock)
        pile.cards = [card, *(each for each in pile.cards if each != instead_of)]
        director.put(
            pile, LaidPile((laid.poses[0], *laid.poses[-3:]), tuple(pile.cards)), self.clock
        )

    def hide(self, pile: Pile) -> None:
        """In her lap."""
        packet = self._grasp(self._left, pile)
        self._carry(self._left, packet, Spot.of(Pose(0, 2.5).then(self._seat), roll=pi))
        self._left.rest(self.clock)

    def sweep_up(self, things: Sequence[Pile | Card], off_the_table: bool = False) -> None:
        """With both hands, into one heap before her."""
        director, heap = self._director, Pose(0, -1.1).then(self._seat)
        start_s, met_s = self._spend(REACH_S)
        _, heaped_s = self._spend(2 * CARRY_S)
        gone_s = self._spend(2 * CARRY_S)[1] if off_the_table else heaped_s
        lap = Pose(0, 2.5).then(self._seat)
        for side, limb in ((LEFT, self._left), (RIGHT, self._right)):
            limb.go(Spot.of(Pose(side * 3, -0.5).then(heap)), start_s, met_s, COVERING)
            limb.go(Spot.of(Pose(side * 0.9).then(heap)), met_s, heaped_s, COVERING)
            if off_the_table:
                limb.go(Spot.of(Pose(side * 0.9).then(lap)), heaped_s, gone_s, COVERING)
            limb.rest(gone_s)
        for thing in things:
            laid, stray = director.laid(thing), Pose(*self._rng.normal(0, (0.3, 0.2, 0.5)))
            packet = director.lift(thing, met_s)
            place = stray.then(heap)
            if off_the_table:
                director.carry(packet, heaped_s, Spot.of(place, roll=packet.spot.roll))
                director.carry(packet, gone_s, Spot.of(stray.then(lap), roll=packet.spot.roll))
            else:
                poses = tuple(pose.then(place) for pose in packet.poses)
                director.land(packet, thing, replace(laid, poses=poses), heaped_s)

    def deal(self, middle: Sequence[Card], every_s: float) -> None:
        """Round the table, four cards at a time, and then the middle."""
        director = self._director
        deck = Spot.of(self._seat, 0.5, roll=pi)
        rounds = sorted(
            ((n, pile) for side in director.piles for n, pile in enumerate(side)),
            key=lambda each: each[0],
        )
        self._left.go(deck, *self._spend(REACH_S))
        things: list[Pile | Card] = [*(pile for _, pile in rounds), *middle]
        for thing in things:
            if isinstance(thing, Card):
                cards, laid = [thing], director.room_in_middle(thing, self.clock)
            else:
                cards, laid = list(thing.cards), director.face_down(thing)
            start_s, self.clock = self.clock, self.clock + every_s
            self._right.go(deck.towards(_spot_of(laid), 0.6), start_s, self.clock)
            packet = Packet(cards, [Pose()] * len(cards), deck, start_s)
            director.land(packet, thing, laid, start_s + CARRY_S)
        self._left.rest(self.clock)
        self._right.rest(self.clock)
        self.clock += 1.3 * REACH_S

    def reveal(self, to_the_lens: float) -> None:
        """As the screen asks, she shows each pile of her side that nobody has seen.

        `to_the_lens` is the share of them that she holds up. The rest are fanned where they lie.
        """
        side = next(side for side in self._director.piles if self.piles[0] in side)
        self.wait(0.9, 1.6)
        for pile in sorted(side, key=lambda pile: not pile.stacked_on):
            if pile.shown:
                if pile.stacked_on and not pile.stacked_on.shown:
                    self.square(pile)
                continue
            if self._rng.random() < to_the_lens:
                self.hold_up(pile, self._rng.uniform(1.0, 1.5))
            else:
                self.fan(pile)
                self.wait(0.6, 1.0)

    def show_again(self, as_far_as: Pile | None = None) -> None:
        """She holds up each pile of her side: first those hardest to see."""
        side = next(side for side in self._director.piles if self.piles[0] in side)
        for pile in sorted(side, key=lambda pile: (not pile.stacked_on, pile.place.y)):
            self.hold_up(pile, self._rng.uniform(1.0, 1.5))
            if pile is as_far_as:
                return

    def keep_still_until(self, at: float) -> None:
        """Whatever she holds stays in the picture only if its wait is written."""
        self.wait_until(at)
        if held := self._held or self._held_up:
            self._director.carry(held[1], self.clock)

    def _grip(self, limb: Limb) -> Grip | None:
        if not self._director.game.conditions.thumbs:
            return None
        thumb = Pose(*self._whims.normal((0, 0.6, 0), (0.12, 0.07, 0.4)))
        return Grip(limb.hand, thumb)

    def _to_keep_clear(self) -> list[Points]:
        """She rests no arm on the middle, on another's pile, or on the one she will finish last."""
        director = self._director
        places = [p.place for side in director.piles for p in side if p not in self.piles[:-1]]
        return [np.array([p.x, p.y]) for p in (*places, *middle_places(director.setting))]

    def _make_way(self, laid: LaidPile) -> None:
        """A hand that rests there moves, before the other gets there."""
        for limb in () if self._hands_are_off else self._perching:
            if not limb.rests_clear_of(laid.centre) or self._whims.random() < _RESTLESSNESS:
                limb.perch(self._whims, [laid.centre, *self._to_keep_clear()], self.clock, REACH_S)

    def _spend(self, seconds: float) -> tuple[float, float]:
        start_s, self.clock = self.clock, self.clock + seconds * self.pace
        return start_s, self.clock

    def _in_hand(self) -> tuple[Pile, Packet]:
        assert self._held, f"{self.name} holds no pile"
        return self._held

    def _fan(self, cards: Sequence[Card]) -> list[Pose]:
        return list(self._director.setting.face_up(cards, Shape.FAN, Pose(), self._rng).poses)

    def _grasp(self, limb: Limb, thing: Pile | Card, short: float = FINGERTIPS) -> Packet:
        laid = self._director.laid(thing)
        if isinstance(thing, Pile):
            self._make_way(laid)
        limb.go(_spot_of(laid), *self._spend(REACH_S), short)
        return self._director.lift(thing, self.clock)

    def _carry(
        self,
        limb: Limb,
        packet: Packet,
        spot: Spot,
        poses: Sequence[Pose] | None = None,
        seconds: float = CARRY_S,
    ) -> None:
        limb.go(spot, *self._spend(seconds))
        self._director.carry(packet, self.clock, spot, poses)

    def _set_down(
        self, limb: Limb, packet: Packet, pile: Pile, laid: LaidPile, short: float = FINGERTIPS
    ) -> None:
        self._director.carry(packet, self.clock)
        self._make_way(laid)
        limb.go(_spot_of(laid), *self._spend(CARRY_S), short)
        self._director.land(packet, pile, laid, self.clock)
        pile.stacked_on = None
        limb.rest(self.clock + 0.1)

    def _push(self, pile: Pile, laid: LaidPile) -> None:
        packet = self._grasp(self._right, pile, COVERING)
        self._set_down(self._right, packet, pile, laid, COVERING)


def seat_players(director: Director, photos: Sequence[Path]) -> list[list[Player]]:
    """Each side's players. Team-mates look after half of the piles each."""
    seated = []
    for side, piles in zip(director.line_up.sides, director.piles, strict=True):
        seat = seat_behind([pile.place for pile in piles])
        in_a_row = sorted(piles, key=lambda pile: within(seat, pile.place).x)
        shares = np.array_split(np.arange(len(piles)), len(side.players))
        seated.append(
            [
                Player(
                    name, [in_a_row[n] for n in director.rng.permutation(share)], director, photos
                )
                for name, share in zip(side.players, shares, strict=True)
            ]
        )
    return seated


def play_on(players: list[Player], director: Director, until_s: float) -> None:
    """They look at piles and swap cards, and finish nothing."""
    rng = director.rng
    players = [player for player in players if not all(pile.face_up for pile in player.piles)]
    for player in players:
        player.wait(0, 1)
    while players and (player := min(players, key=lambda each: each.clock)).clock < until_s:
        if not (pile := player.holding):
            player.pick_up(pick(rng, [pile for pile in player.piles if not pile.face_up]))
        elif (middle := director.middle(player.clock)) and rng.random() < 0.6:
            player.discard(pick(rng, pile.cards), tossed=rng.random() < 0.4)
            player.take(pick(rng, middle))
        else:
            player.put_down()
        player.wait(0, 0.4)


def _spot_of(laid: LaidPile) -> Spot:
    return Spot(*laid.centre)
