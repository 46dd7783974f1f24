"""Whole games from the deal, by seeded players who follow the rules at children's speed.

Nothing is arranged: the deck is shuffled, each player sees only her own piles and the middle, and
whoever finishes first wins.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from math import dist, inf
from pathlib import Path

import numpy as np

from companion.game.cards import Card, Rank, Suit
from companion.game.lineup import PILES_DEALT, LineUp
from companion.game.referee.rulings import Decision
from companion.simulation.art.paint import Rng, pick
from companion.simulation.games.conditions import CALM, Conditions
from companion.simulation.games.director import Director, Manner, Pile
from companion.simulation.games.players import Player, play_on, seat_players
from companion.simulation.games.script import ScriptedGame
from companion.simulation.games.showing import Obeying, show_unprompted
from companion.simulation.scenes.tables import Setting

LENGTHS_S = (120, 300)
"""A deal that would be played out in less or more is shuffled again."""

# Time for a referee to check the deal and count down.
_DEALT_FOR_S = 5.0
# After a false call, the host asks for hands off within the first, and looks for the second.
_HANDS_OFF_S, _LOOKING_S = 2.5, 3.0
# Nobody cheats so soon after the last cheat.
_QUIET_S = 45.0
# A player gives up a rank after looking at its pile about this often in vain.
_PATIENCE = 7


@dataclass
class _Habits:
    """Each is the share of its chances that a player takes."""

    squares_at_once: float
    squares_later: float
    stacks: float
    tosses: float
    holds_up: float
    cheats: float
    thinks_s: float

    @classmethod
    def any(cls, rng: Rng) -> "_Habits":
        squares_at_once, squares_later, stacks, tosses, holds_up = rng.uniform(0, 0.8, 5)
        cheats = 0.5 * (rng.random() < 0.4)
        return cls(
            squares_at_once, squares_later, stacks, tosses, holds_up, cheats, rng.uniform(1.2, 2.2)
        )


@dataclass
class _Mind:
    """What a side knows: how often it has looked at each pile since that last got better."""

    piles: list[Pile]
    in_vain: dict[Pile, int] = field(default_factory=dict)
    given_up: dict[Pile, Rank] = field(default_factory=dict)

    def goals(self) -> dict[Pile, Rank]:
        """A rank for each pile that it has looked at. The pile with most of a rank gets it."""
        known = [pile for pile in self.in_vain if not pile.face_up]
        total = Counter(card.rank for pile in known for card in pile.cards)
        offers = [
            (held + total[rank] / 2, pile, rank)
            for pile in known
            for rank, held in Counter(card.rank for card in pile.cards).items()
            if self.given_up.get(pile) is not rank or held == 4
        ]
        goals: dict[Pile, Rank] = {}
        for _, pile, rank in sorted(offers, key=lambda offer: -offer[0]):
            if pile not in goals and rank not in goals.values():
                goals[pile] = rank
        return goals


class _Game:
    def __init__(self, director: Director, photos: Sequence[Path]) -> None:
        self._director, self._rng = director, director.rng
        sides = seat_players(director, photos)
        self._players = [player for side in sides for player in side]
        minds = [_Mind(piles) for piles in director.piles]
        self._minds = {p: mind for side, mind in zip(sides, minds, strict=True) for p in side}
        self._habits = {player: _Habits.any(self._rng) for player in self._players}
        self._false_call_s = -inf

    def play(self, obeying: bool) -> ScriptedGame | None:
        game, players = self._director.game, self._players
        self._deal()
        while game.winner is None:
            player = min(players, key=lambda player: player.clock)
            if player.clock > game.play_starts_s + LENGTHS_S[1]:
                return None
            self._take_turn(player)
        winner = next(player for player in players if player.name == game.winner)
        called_s = game.calls[-1].at
        # Fewer piles take less time.
        share = sum(map(len, self._director.piles)) / PILES_DEALT
        if called_s < game.play_starts_s + LENGTHS_S[0] * share:
            return None
        play_on([each for each in players if each is not winner], self._director, called_s)
        if obeying:
            game.obeying = Obeying(self._director, players)
        else:
            winner.reveal(self._habits[winner].holds_up)
            show_unprompted(self._director, players)
        return game

    def _deal(self) -> None:
        """Six piles are dealt from the aces to sevens."""
        director, rng = self._director, self._rng
        piles = [pile for side in director.piles for pile in side]
        ranks = list(Rank)[: len(piles) + 1]
        deck = [Card(rank, suit) for rank in ranks for suit in Suit]
        deck = [deck[n] for n in rng.permutation(len(deck))]
        for pile in piles:
            pile.cards, deck = deck[:4], deck[4:]
        dealer = pick(rng, self._players)
        dealer.deal(deck, every_s=0.35)
        director.game.dealt_s = dealer.clock
        director.game.play_starts_s = dealer.clock + _DEALT_FOR_S
        for player in self._players:
            player.wait_until(director.game.play_starts_s + rng.uniform(0.2, 0.8))
            player.settle(director.game.play_starts_s)

    def _take_turn(self, player: Player) -> None:
        mind, habits, rng = self._minds[player], self._habits[player], self._rng
        if not (pile := self._choose_pile(player)):
            player.wait(1, 3)
            return
        player.pick_up(pile)
        mind.in_vain[pile] = mind.in_vain.get(pile, 0) + 1
        if rng.random() < (mind.in_vain[pile] - _PATIENCE) / _PATIENCE:
            mind.given_up[pile], mind.in_vain[pile] = mind.goals().get(pile, Rank.ACE), 0
        player.wait(0.2, habits.thinks_s)
        for _ in range(3):
            if pile.is_four_of_a_kind or not self._swap(player, pile):
                break
        is_last = all(other.face_up for other in mind.piles if other is not pile)
        if pile.is_four_of_a_kind:
            self._finish(player, pile, is_last)
        elif is_last and rng.random() < habits.cheats and self._all_quiet(player):
            self._cheat(player, pile)
        else:
            player.put_down()
            self._fiddle(player)
        player.wait(0, 0.4)

    def _choose_pile(self, player: Player) -> Pile | None:
        """One that she has not seen, one that the middle can help, or any."""
        mind, rng = self._minds[player], self._rng
        piles = [pile for pile in player.piles if not pile.face_up]
        goals, on_offer = mind.goals(), {card.rank for card in self._director.middle(player.clock)}
        unseen = [pile for pile in piles if pile not in mind.in_vain]
        helped = [pile for pile in piles if goals.get(pile) in on_offer and rng.random() < 0.85]
        return pick(rng, unseen or helped or piles) if piles else None

    def _swap(self, player: Player, pile: Pile) -> bool:
        mind, rng = self._minds[player], self._rng
        goals, middle = mind.goals(), self._director.middle(player.clock)
        goal = goals.get(pile)
        spare = [card for card in pile.cards if card.rank is not goal]
        needed = [card for card in middle if card.rank is goal]
        idle = [card for card in middle if card.rank not in goals.values()]
        # A card that another of her piles needs can only get there through the middle.
        to_pass = [card for card in spare if card.rank in goals.values()]
        if not spare or not (needed or (idle and rng.random() < (0.7 if to_pass else 0.4))):
            return False
        player.discard(pick(rng, to_pass or spare), rng.random() < self._habits[player].tosses)
        player.take(pick(rng, needed or idle))
        player.wait(0, 0.4)
        if needed:
            mind.in_vain[pile] = 0
        return True

    def _finish(self, player: Player, pile: Pile, is_last: bool) -> None:
        habits, rng, mind = self._habits[player], self._rng, self._minds[player]
        if is_last:
            team = [other for other in self._players if self._minds[other] is mind]
            player.wait_until(max(other.clock for other in team))
        player.lay_up(pile, squared=rng.random() < habits.squares_at_once)
        if is_last:
            self._director.call(player.name, player.clock + rng.uniform(-0.8, 0.5), Decision.UPHELD)
        elif not pile.squared and rng.random() < habits.squares_later / 2:
            player.wait(1.5, 2.5)
            player.square(pile)

    def _fiddle(self, player: Player) -> None:
        """She squares, stacks or nudges a finished pile."""
        habits, rng = self._habits[player], self._rng
        beneath = [pile.stacked_on for pile in player.piles]
        done = [p for p in player.piles if p.face_up and not p.stacked_on and p not in beneath]
        if not done or rng.random() > 0.3:
            return
        pile = pick(rng, done)
        bases = [other for other in done if other is not pile and other.squared]
        if bases and rng.random() < habits.stacks / 2:
            player.stack(pile, min(bases, key=lambda other: _apart(pile, other)))
        elif not pile.squared and rng.random() < habits.squares_later:
            player.square(pile)
        else:
            player.nudge(pile)

    def _all_quiet(self, player: Player) -> bool:
        return player.clock > self._false_call_s + _QUIET_S

    def _cheat(self, player: Player, pile: Pile) -> None:
        """She calls on a bad pile, fanned or face down. Play stops while she is checked."""
        if self._rng.random() < 0.5:
            player.lay_up(pile)
        else:
            player.put_down()
        self._false_call_s = player.clock + 0.1
        self._director.call(player.name, self._false_call_s, Decision.REJECTED)
        for each in self._players:
            each.wait_until(self._false_call_s + _HANDS_OFF_S)
            each.take_hands_off()
        player.wait_until(max(each.clock for each in self._players) + _LOOKING_S)
        if pile.face_up:
            player.show_again(as_far_as=pile)
        for each in self._players:
            each.wait_until(player.clock)
            each.put_hands_back()
        player.pick_up(pile)
        player.put_down()


def _apart(one: Pile, other: Pile) -> float:
    return dist((one.place.x, one.place.y), (other.place.x, other.place.y))


def whole_game(
    line_up: LineUp,
    seed: int = 0,
    setting: Setting | None = None,
    conditions: Conditions = CALM,
    hands: Sequence[Path] = (),
    manner: Manner = Manner.UNTIDY,
    obeying: bool = False,
) -> ScriptedGame:
    setting = setting or Setting.house(np.random.default_rng(seed))
    shuffles = (np.random.default_rng([seed, number]) for number in count())
    directors = (Director(setting, line_up, rng, conditions, manner) for rng in shuffles)
    return next(game for director in directors if (game := _Game(director, hands).play(obeying)))
