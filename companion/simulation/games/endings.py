"""Scripted games: the endings that a referee must get right, and whole games for the demo."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from itertools import count
from pathlib import Path

import numpy as np

from companion.game.calls import Call
from companion.game.cards import Card, Rank
from companion.game.lineup import LineUp
from companion.simulation.art.paint import Rng, pick
from companion.simulation.games.conditions import CALM, Conditions
from companion.simulation.games.motion import REACH_S, Lying, Reach
from companion.simulation.games.script import ScriptedGame
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape
from companion.simulation.scenes.tables import (
    LOOK_ALIKES,
    TIDY_SHAPES,
    LaidPile,
    Setting,
    four_of,
    lay_apart,
)

DEMO_PLAYERS = ("Fox", "Owl", "Otter", "Hare")

_START = -1.0
_TOUCH_S = 0.12
_HAND_SIZE = 1.45


class Ending(Enum):
    HONEST = "honest"
    LOOK_ALIKE = "look-alike"
    EARLY = "early"
    EARLY_IN_HAND = "early-in-hand"
    SQUARED = "squared"
    CLOSE_FINISH = "close-finish"
    HAND_OVER = "hand-over"
    NO_CALL = "no-call"


class _Director:
    """Writes a script, move by move. A pile is named by its side and its number there."""

    def __init__(
        self,
        setting: Setting,
        players: Sequence[str],
        teams: bool,
        rng: Rng,
        conditions: Conditions = CALM,
        hands: Sequence[Path] = (),
    ) -> None:
        self.game = ScriptedGame(setting, tuple(players), teams, conditions)
        self.sides = LineUp(tuple(players), teams).sides
        self.last = self.sides[0].piles_needed - 1
        self._rng = rng
        self._places = [
            [seat[n] for n in rng.permutation(len(seat))]
            for seat in setting.places(len(self.sides))
        ]
        self._hands = [
            replace(Hand.any(rng, hands), size=_HAND_SIZE, splay=0.02) for _ in self.sides
        ]
        self._now: dict[tuple[int, int], Lying] = {}
        self._middle: list[Lying] = []
        # The first side's last pile is of a rank whose look-alike nobody collects.
        wanted, spare = pick(rng, LOOK_ALIKES[:4])
        ranks = [rank for rank in Rank if rank not in (wanted, spare)]
        ranks = [ranks[n] for n in rng.permutation(len(ranks))]
        ranks.insert(self.last, wanted)
        self._sets = [four_of(rank, rng) for rank in ranks]
        self.spare = four_of(spare, rng)

    def cards(self, side: int, number: int) -> list[Card]:
        return self._sets[side * (self.last + 1) + number]

    def deal(self, at: float, every_s: float = 0) -> None:
        for side, seat in enumerate(self._places):
            for number, place in enumerate(seat):
                pile = self.game.setting.face_down(place, self._rng)
                self._put((side, number), pile, at + every_s * (number * len(self.sides) + side))

    def set_middle(self, cards: Sequence[Card], at: float) -> None:
        for lying in self._middle:
            self._end(lying, at)
        self._middle = [Lying(pile, at) for pile in self.game.setting.middle(cards, self._rng)]
        self.game.lying += self._middle

    def turn_up(
        self,
        side: int,
        number: int,
        at: float,
        cards: Sequence[Card] | None = None,
        shapes: Sequence[Shape] = TIDY_SHAPES,
        hand_stays_s: float = _TOUCH_S,
    ) -> None:
        others = [lying.pile for key, lying in self._now.items() if key != (side, number)]
        others += [lying.pile for lying in self._middle]
        cards, place = cards or self.cards(side, number), self._places[side][number]
        pile = lay_apart(self.game.setting, cards, shapes, place, others, self._rng)
        self._put((side, number), pile, at)
        self.reach(side, Pose.at(pile.centre, place.angle), at, hand_stays_s)

    def pick_up(self, side: int, number: int, at: float) -> None:
        self._end(self._now.pop((side, number)), at)
        self.reach(side, self._places[side][number], at)

    def put_down(self, side: int, number: int, at: float) -> None:
        place = self._places[side][number]
        self._put((side, number), self.game.setting.face_down(place, self._rng), at)
        self.reach(side, place, at)

    def swap(self, side: int, at: float, middle: Sequence[Card]) -> None:
        self.set_middle(middle, at)
        self.reach(side, Pose(self._rng.uniform(-1, 1), 0, self._places[side][0].angle), at)

    def reach(self, side: int, place: Pose, at: float, stays_s: float = _TOUCH_S) -> None:
        if at > _START:
            self.game.reaches.append(Reach(self._hands[side], place, at - _TOUCH_S, at + stays_s))

    def call(self, side: int, at: float, ruling: str) -> None:
        player = pick(self._rng, self.sides[side].players)
        self.game.calls += (Call(at, player),)
        self.game.rulings += (ruling,)
        if ruling == "upheld":
            self.game.winner = player

    def false_set(self) -> tuple[list[Card], list[Card]]:
        """The first side's last pile with a look-alike in it, and the middle that this leaves."""
        pile, middle = list(self.cards(0, self.last)), list(self.spare)
        n = int(self._rng.integers(4))
        pile[n], middle[n] = middle[n], pile[n]
        return pile, middle

    def _put(self, key: tuple[int, int], pile: LaidPile, at: float) -> None:
        if key in self._now:
            self._end(self._now[key], at)
        self._now[key] = Lying(pile, at)
        self.game.lying.append(self._now[key])

    def _end(self, lying: Lying, at: float) -> None:
        self.game.lying[self.game.lying.index(lying)] = replace(lying, end_s=at)


def endgame(
    ending: Ending,
    players: Sequence[str],
    teams: bool = False,
    seed: int = 0,
    setting: Setting | None = None,
    conditions: Conditions = CALM,
    hands: Sequence[Path] = (),
) -> ScriptedGame:
    """The last few seconds of a game, in which the first two sides each have one pile to go."""
    rng = np.random.default_rng(seed)
    play = _Director(setting or Setting.house(rng), players, teams, rng, conditions, hands)
    last = play.last
    false_pile, false_middle = play.false_set()
    play.deal(_START)
    play.set_middle(false_middle if ending is Ending.LOOK_ALIKE else play.spare, _START)
    for side in range(len(play.sides)):
        for number in range(last if side < 2 else last - 1):
            play.turn_up(side, number, _START)
    match ending:
        case Ending.HONEST:
            play.turn_up(0, last, 1.2)
            play.call(0, 1.3, "upheld")
        case Ending.LOOK_ALIKE:
            play.turn_up(0, last, 1.0, false_pile)
            play.call(0, 1.2, "rejected")
            play.turn_up(1, last, 2.6)
            play.call(1, 2.8, "upheld")
        case Ending.EARLY | Ending.EARLY_IN_HAND:
            if ending is Ending.EARLY_IN_HAND:
                play.pick_up(0, last, 0.6)
            play.call(0, 1.0, "rejected")
            play.turn_up(0, last, 2.8)
        case Ending.SQUARED:
            play.turn_up(0, last, 1.0, shapes=[Shape.SQUARED])
            play.call(0, 1.2, "unclear")
        case Ending.CLOSE_FINISH:
            play.turn_up(0, last, 1.0)
            play.turn_up(1, last, 1.2)
            play.call(1, 1.3, "upheld")
            play.call(0, 1.5, "late")
        case Ending.HAND_OVER:
            play.turn_up(0, last, 1.0, hand_stays_s=3.0)
            play.call(0, 1.1, "upheld")
        case Ending.NO_CALL:
            play.turn_up(0, last, 1.0)
    play.game.duration_s = max(reach.end_s for reach in play.game.reaches) + 1.5
    return play.game


def busy_game(
    duration_s: float,
    seed: int = 0,
    setting: Setting | None = None,
    conditions: Conditions = CALM,
    hands: Sequence[Path] = (),
) -> ScriptedGame:
    """Two arms that never rest, among piles of which half are finished. Nobody calls."""
    rng = np.random.default_rng(seed)
    play = _Director(setting or Setting.house(rng), DEMO_PLAYERS[:2], False, rng, conditions, hands)
    play.deal(_START)
    play.set_middle(play.spare, _START)
    move_s = 2 * (REACH_S + _TOUCH_S)
    for side in (0, 1):
        for number in range(3):
            play.turn_up(side, number, _START)
    for turn in range(int(duration_s / move_s / 3) + 1):
        number, at = 3 + turn % 3, turn * 3 * move_s
        for step, side in np.ndindex(3, 2):
            now = at + (step + side / 2) * move_s
            if step == 1:
                play.swap(side, now, four_of(play.spare[0].rank, rng))
            else:
                (play.put_down if step else play.pick_up)(side, number, now)
    play.game.duration_s = duration_s
    return play.game


def demo_games(seed: int = 0) -> Iterator[ScriptedGame]:
    """Whole games without end, in each line-up in turn."""
    line_ups = ((2, False), (4, False), (3, False), (4, True))
    for number in count():
        players, teams = line_ups[number % len(line_ups)]
        yield _whole_game(DEMO_PLAYERS[:players], teams, np.random.default_rng([seed, number]))


def _whole_game(players: Sequence[str], teams: bool, rng: Rng) -> ScriptedGame:
    """The deal, a race, a false call that is put right, and a finish 200 ms apart."""
    play = _Director(Setting.house(rng), players, teams, rng)
    last, sides = play.last, len(play.sides)
    false_pile, false_middle = play.false_set()
    play.set_middle(false_middle, _START)
    play.deal(_START / 2, every_s=0.2)
    at = play.game.play_starts_s = 6.5
    for number in range(last):
        for side in range(sides):
            at += 9 / (last * sides)
            if side < 2 or number < last - 1:
                play.turn_up(side, number, at)
            else:
                play.swap(side, at, false_middle[::-1])
    play.turn_up(0, last, at + 1.1, false_pile)
    play.call(0, at + 1.2, "rejected")
    at += 6.5
    play.pick_up(0, last, at)
    play.swap(0, at + 1, play.spare)
    play.turn_up(0, last, at + 2)
    play.turn_up(1, last, at + 2.1)
    first = int(rng.random() < 0.6)
    play.call(first, at + 2.2, "upheld")
    play.call(1 - first, at + 2.4, "late")
    play.game.duration_s = at + 4
    return play.game
