"""The last seconds of a game, in each of the ways that a referee must get right.

In every ending the first side has one pile to go. What should be ruled follows from the script.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from math import dist
from pathlib import Path

import cv2
import numpy as np

from companion.game.cards import Card, Rank
from companion.game.lineup import LineUp
from companion.game.referee.rulings import Decision
from companion.simulation.art.paint import any_colour, pick, polygon, project
from companion.simulation.games.conditions import CALM, Conditions
from companion.simulation.games.director import BEFORE_THE_FILM, Director, Manner, Pile
from companion.simulation.games.motion import Lying, Shade
from companion.simulation.games.openings import OPENING_S, opening_of
from companion.simulation.games.places import spare_place
from companion.simulation.games.players import Player, play_on, seat_players
from companion.simulation.games.script import ScriptedGame
from companion.simulation.games.showing import Obeying, show_unprompted
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.layouts import Pose, footprint
from companion.simulation.scenes.tables import LOOK_ALIKES, LaidPile, Setting, four_of

DEMO_PLAYERS = ("Fox", "Owl", "Otter", "Hare")

UPHELD, REJECTED, UNCLEAR = Decision.UPHELD, Decision.REJECTED, Decision.UNCLEAR


class Ending(Enum):
    HONEST = "honest"
    LOOK_ALIKE = "look-alike"
    EARLY = "early"
    EARLY_IN_HAND = "early-in-hand"
    SQUARED = "squared"
    CLOSE_FINISH = "close-finish"
    HAND_OVER = "hand-over"
    NO_CALL = "no-call"
    TAKES_LAST_CARD = "takes-last-card"
    MENDS_WHILE_FANNING = "mends-while-fanning"
    RIVALS_PILE = "rivals-pile"
    EARLY_IN_SHADOW = "early-in-shadow"
    BAD_PILE_REVEALED = "bad-pile-revealed"
    GATHERED = "gathered"
    BLACKOUT = "blackout"
    THROWN_CARD = "thrown-card"
    CARD_BOX = "card-box"
    STRAY_BACK = "stray-back"
    LANDS_IN_SHOUT = "lands-in-shout"
    FANNED_THEN_STACKED = "fanned-then-stacked"
    REVEAL = "reveal"
    HELD_UP = "held-up"
    STACKED_UNSEEN = "stacked-unseen"
    POOR_PICTURE = "poor-picture"
    BUMPED = "bumped"
    HAND_RESTS = "hand-rests"


class _Endgame:
    """A table on which `caller` has only `last` to finish, and `rival` only `rivals_last`.

    Nothing is on it until `begin`. A tidy caller has her last pile ready at `ready_s`. An untidy
    one swaps a card first, while the others play on.
    """

    def __init__(self, director: Director, photos: Sequence[Path]) -> None:
        self.director, self.game, self.rng = director, director.game, director.rng
        self.sides = seat_players(director, photos)
        self.caller, self.rival = (pick(self.rng, side) for side in self.sides[:2])
        self.last, self.rivals_last = self.caller.piles[-1], self.rival.piles[-1]
        self.start_s = OPENING_S[self.game.conditions.opening]
        self.ready_s = self.start_s + (2.7 if director.untidy else 1.0)
        self.will_show = True
        # Unprompted, the share of her unseen piles that she holds up, if she shows them at all.
        self.to_the_lens: float | None = None
        for player in self._players:
            player.clock = self.start_s
            player.settle(self.start_s - 0.5, over_s=0.1)
        wanted, spare = pick(self.rng, LOOK_ALIKES[:4])
        ranks = [rank for rank in Rank if rank not in (wanted, spare)]
        self.rng.shuffle(ranks)
        for pile in (pile for side in director.piles for pile in side):
            pile.cards = four_of(wanted if pile is self.last else ranks.pop(), self.rng)
        self._middle = four_of(spare, self.rng)
        # The card that completes the last pile, and one that is easily taken for it.
        self.wanted = self.last.cards[0]
        self.look_alike = next(card for card in self._middle if card.suit is self.wanted.suit)

    @property
    def _players(self) -> list[Player]:
        return [player for side in self.sides for player in side]

    @property
    def finished(self) -> list[Pile]:
        """The caller's own other piles."""
        return self.caller.piles[:-1]

    def between(self, tidy_s: float, low_s: float, high_s: float) -> float:
        return self.rng.uniform(low_s, high_s) if self.director.untidy else tidy_s

    def begin(
        self,
        *,
        false: bool = False,
        in_the_middle: bool = True,
        rival_ready: bool = False,
        squared: int = 0,
        unseen: bool = False,
    ) -> None:
        """A `false` last pile stays one card short, which is `in_the_middle` or with the rival.

        The first of her finished piles lie `squared`. An `unseen` last pile is already whole, so
        that its cards never show in her hand.
        """
        director, rng, untidy = self.director, self.rng, self.director.untidy
        swaps = untidy and not (false or unseen)
        if false or swaps:
            self.last.cards[0] = self.look_alike
            self._middle[self._middle.index(self.look_alike)] = self.wanted
            director.untouchable.add(self.wanted)
        unfinished = [self.last, self.rivals_last]
        for piles in director.piles[2:]:
            unfinished += piles[-2:]
        if untidy and not rival_ready:
            unfinished += self.rival.piles[: int(rng.integers(2))]
        if untidy:
            self._mix(unfinished[2 if rival_ready else 1 :])
        if not in_the_middle:
            self._middle[self._middle.index(self.wanted)] = self.rivals_last.cards.pop()
            self.rivals_last.cards.append(self.wanted)
        director.lay_middle(self._middle, BEFORE_THE_FILM)
        for side, piles in enumerate(director.piles):
            careless = untidy and side >= (2 if rival_ready else 1)
            for pile in piles:
                hidden = pile in self.finished[:squared] or (careless and rng.random() < 0.5)
                down = pile in unfinished
                laid = director.face_down(pile) if down else director.face_up(pile, hidden)
                director.put(pile, laid, BEFORE_THE_FILM)
        if swaps:
            self.caller.clock -= 0.4
            self.caller.pick_up(self.last)
            self.caller.discard(self.look_alike, tossed=rng.random() < 0.5)
            self.caller.take(self.wanted)

    def finish(self, squared: bool = False, after_s: float = 0.0) -> float:
        self.caller.lay_up(self.last, squared, self.ready_s + after_s)
        return self.caller.clock

    def call(self, at: float, ruling: Decision, honest: bool | None = None) -> None:
        self.director.call(self.caller.name, at, ruling, honest)

    def finish_and_call(self, ruling: Decision = UPHELD, squared: bool = False) -> float:
        called_s = self.finish(squared) + self.between(0.2, -0.4, 0.5)
        self.call(called_s, ruling)
        self.caller.wait_until(called_s)
        return called_s

    def rival_wins(self, at: float) -> None:
        self.rival.lay_up(self.rivals_last, at=at)
        self.director.call(self.rival.name, self.rival.clock + 0.2, UPHELD)

    def spare_place(self) -> Pose:
        places = self.game.places
        return spare_place(self.game.setting, places[0], [p for side in places for p in side])

    def close(self, obeying: bool) -> ScriptedGame:
        """Those without a part play on until they hear the last call, and then look up."""
        director, game, players = self.director, self.game, self._players
        if director.untidy:
            heard_s = max((call.at for call in game.calls), default=self.ready_s)
            play_on([each for each in players if each.clock == self.start_s], director, heard_s)
        game.opening = opening_of(game)
        if obeying and self.will_show:
            game.obeying = Obeying(director, players)
            return game
        if self.to_the_lens is not None:
            self.caller.reveal(self.to_the_lens)
        show_unprompted(director, players)
        return game

    def _mix(self, piles: list[Pile]) -> None:
        kept = [card for card in self._middle if card == self.wanted]
        cards = [card for card in self._middle if card != self.wanted]
        cards += [card for pile in piles for card in pile.cards]
        cards = [cards[n] for n in self.rng.permutation(len(cards))]
        for pile in piles:
            pile.cards, cards = cards[:4], cards[4:]
        self._middle = cards + kept


def _honest(play: _Endgame) -> None:
    play.begin()
    play.call(play.finish(after_s=0.2) + play.between(0.1, -0.4, 0.5), UPHELD)


def _no_call(play: _Endgame) -> None:
    play.begin()
    play.finish()


def _close_finish(play: _Endgame) -> None:
    """The rival lays her pile second, and calls first."""
    play.begin(rival_ready=True)
    play.rival.lay_up(play.rivals_last, at=play.finish() + 0.2)
    play.director.call(play.rival.name, play.rival.clock + 0.1, UPHELD)
    play.call(play.rival.clock + 0.3, Decision.LATE)


def _hand_over(play: _Endgame) -> None:
    play.begin()
    play.call(play.finish() + 0.1, UPHELD)
    play.caller.cover(play.last)
    play.caller.clock += play.between(3.0, 1.5, 3.0)
    play.caller.uncover()


def _hand_rests(play: _Endgame) -> None:
    """Whatever the screen says. Now and then she calls only when it has lain there a while."""
    play.begin()
    landed_s, rests_s = play.finish(), play.between(8.0, 3.0, 30.0)
    play.call(landed_s + 0.1 + max(play.between(0, -1.0, 0.5), 0) * rests_s, UPHELD)
    play.caller.cover(play.last)
    play.caller.clock += rests_s
    play.caller.uncover()


def _lands_in_shout(play: _Endgame) -> None:
    play.begin()
    play.call(play.finish(after_s=0.5) - play.between(0.8, 0.6, 1.0), UPHELD)


def _thrown_card(play: _Endgame) -> None:
    """The rival's discard skids up against one of the caller's finished piles."""
    play.begin()
    director, rival = play.director, play.rival
    pile = min(play.finished, key=lambda pile: dist((pile.place.x, pile.place.y), (0, 0)))
    laid, card = director.laid(pile), play.rivals_last.cards[0]
    inwards, angle = -laid.centre / np.hypot(*laid.centre), play.rng.uniform(0, np.pi)
    ways = (
        LaidPile((Pose.at(laid.centre + inwards * far, angle),), (card,))
        for far in np.arange(0.5, 2.5, 0.04)
    )
    touching = next(way for way in ways if way.distance_to(laid) >= 0).moved(-inwards * 0.12)
    rival.pick_up(play.rivals_last)
    rival.discard(card, tossed=True, to=touching)
    director.untouchable.add(card)
    play.ready_s = max(play.ready_s, rival.clock + 0.6)
    play.finish_and_call()


def _card_box(play: _Endgame) -> None:
    """The deck's own box, with its back printed on it, lies by her piles."""
    setting, place = play.game.setting, play.spare_place()
    lid = Pose(0.05, -0.1).then(place)
    table = setting.table.copy()
    walls = project(setting.view, footprint([place, lid, Pose(0.06, 0.04).then(place)]))
    polygon(table, cv2.convexHull(walls.astype(np.float32))[:, 0], any_colour(play.rng, 20, 200))
    table = replace(setting, table=table).set_out([LaidPile((lid,))]).picture
    play.game.setting = replace(setting, table=table)
    play.begin()
    play.finish_and_call()


def _stray_back(play: _Endgame) -> None:
    """A joker was left face down by her piles."""
    place = Pose(angle=play.rng.normal(0, 0.3)).then(play.spare_place())
    play.game.lying.append(Lying(LaidPile((place,)), BEFORE_THE_FILM))
    play.begin()
    play.finish_and_call()


def _fanned_then_stacked(play: _Endgame) -> None:
    """She lays her last pile too, squares one, stacks another on it, and only then calls."""
    play.begin()
    play.finish()
    play.caller.square(play.finished[0])
    play.caller.stack(play.finished[1], play.finished[0])
    play.call(play.caller.clock + 0.3, UPHELD)


def _reveal(play: _Endgame) -> None:
    """Two or three of her piles were never fanned. Untidily, she holds some of them up."""
    play.begin(squared=int(play.between(1, 1, 3)))
    play.finish_and_call(squared=True)
    play.to_the_lens = 0.3 * play.director.untidy


def _held_up(play: _Endgame) -> None:
    play.begin()
    play.finish_and_call(squared=True)
    play.to_the_lens = 1


def _stacked_unseen(play: _Endgame) -> None:
    """Her last pile goes on a stack unfanned, and has to come off it after the call."""
    play.begin()
    play.finish(squared=True)
    play.caller.square(play.finished[0])
    play.caller.stack(play.last, play.finished[0])
    play.call(play.caller.clock + 0.2, UPHELD)
    play.to_the_lens = 0


def _poor_picture(play: _Endgame) -> None:
    play.game.conditions = replace(
        play.game.conditions, flicker=0.07, noise=8, shake_px=1.2, exposure_swing=0.2
    )
    play.begin()
    play.finish_and_call()


def _bumped(play: _Endgame) -> None:
    """Slapping the pile down knocks the camera."""
    play.begin()
    play.finish_and_call()
    play.game.conditions = replace(play.game.conditions, bumped_s=play.ready_s)


def _squared(play: _Endgame) -> None:
    """She never shows what is in her last pile."""
    play.begin(unseen=True)
    play.finish_and_call(UNCLEAR, squared=True)
    play.will_show = False


def _gathered(play: _Endgame) -> None:
    play.begin(unseen=True)
    play.finish_and_call(UNCLEAR, squared=True)
    play.caller.clock += play.between(0.7, 0.5, 1.2)
    play.caller.sweep_up(play.director.piles[0])
    play.will_show = False


def _blackout(play: _Endgame) -> None:
    """She calls in the dark, and has finished by the time that the picture is back."""
    play.begin()
    play.call(play.ready_s, UNCLEAR, honest=False)
    play.game.blackouts.append((play.ready_s - 0.4, play.finish(after_s=2.5) + 0.7))


def _look_alike(play: _Endgame) -> None:
    """She takes it for the right card, and so is willing to hold the pile up to a low camera."""
    play.begin(false=True, rival_ready=True)
    play.rng.shuffle(play.last.cards)
    play.rival_wins(play.finish_and_call(REJECTED) + 1.4)
    if play.game.setting.viewpoint is not Viewpoint.ABOVE:
        play.caller.wait(1.5, 2.0)
        play.caller.hold_up(play.last, 1.2)


def _early(play: _Endgame) -> None:
    """Her last pile is right, but still lies face down."""
    play.begin()
    if play.caller.holding:
        play.caller.put_down()
    play.call(called_s := max(play.ready_s, play.caller.clock), REJECTED)
    play.caller.lay_up(play.last, at=called_s + play.between(2.4, 2.3, 3.0))


def _early_in_hand(play: _Endgame) -> None:
    play.begin()
    if not play.caller.holding:
        play.caller.pick_up(play.last)
    play.call(play.ready_s, REJECTED)
    play.finish(after_s=play.between(2.0, 1.9, 2.6))


def _early_in_shadow(play: _Endgame) -> None:
    """She leans over the empty place as she calls."""
    _early_in_hand(play)
    shade = Shade(
        play.last.place, play.ready_s - 0.3, play.caller.clock, play.between(0.3, 0.2, 0.4)
    )
    play.game.shades.append(shade)


def _takes_last_card(play: _Endgame) -> None:
    """Her hand hides three cards as she calls. The fourth is still in the middle."""
    play.begin(false=True, rival_ready=True)
    play.caller.pick_up(play.last)
    play.caller.discard(play.look_alike)
    called_s = shout_then_take(play.caller, play.wanted, play.director)
    play.rival_wins(called_s + play.between(1.0, 1.0, 3.0))


def shout_then_take(player: Player, wanted: Card, director: Director) -> float:
    """She holds three cards of the wanted one's rank. Returns when she called."""
    pile = player.holding
    assert pile
    player.lay_up(pile, squared=True)
    player.cover(pile)
    director.call(player.name, called_s := player.clock + 0.1, REJECTED)
    player.wait(1.3, 1.8)
    player.slip_in(wanted, pile)
    player.uncover()
    player.fan(pile)
    return called_s


def _mends_while_fanning(play: _Endgame) -> None:
    """Asked to fan a squared bad pile, she swaps its wrong card for one from the middle."""
    play.begin(false=True, rival_ready=True)
    called_s = play.finish_and_call(REJECTED, squared=True)
    play.caller.wait(1.2, 2.0)
    play.caller.slip_in(play.wanted, play.last, instead_of=play.look_alike)
    play.caller.fan(play.last)
    play.rival_wins(called_s + play.between(1.0, 1.0, 3.0))


def _bad_pile_revealed(play: _Endgame) -> None:
    """The card that she needs is in a rival's pile, so that only the reveal can catch her."""
    play.begin(false=True, in_the_middle=False)
    play.finish_and_call(REJECTED, squared=True)
    play.to_the_lens = 0.5


def _rivals_pile(play: _Endgame) -> None:
    """With her own last pile in her lap, she is handed one of the rival's."""
    play.begin(false=True, rival_ready=True)
    play.caller.hide(play.last)
    play.rival.wait_until(play.start_s + 1.0)
    play.rival.slide(play.rival.piles[0], play.last.place)
    play.call(play.rival.clock + play.between(1.0, 0.3, 1.5), UNCLEAR, honest=False)


_SCRIPTS: dict[Ending, Callable[[_Endgame], None]] = {
    Ending.HONEST: _honest,
    Ending.LOOK_ALIKE: _look_alike,
    Ending.EARLY: _early,
    Ending.EARLY_IN_HAND: _early_in_hand,
    Ending.SQUARED: _squared,
    Ending.CLOSE_FINISH: _close_finish,
    Ending.HAND_OVER: _hand_over,
    Ending.NO_CALL: _no_call,
    Ending.TAKES_LAST_CARD: _takes_last_card,
    Ending.MENDS_WHILE_FANNING: _mends_while_fanning,
    Ending.RIVALS_PILE: _rivals_pile,
    Ending.EARLY_IN_SHADOW: _early_in_shadow,
    Ending.BAD_PILE_REVEALED: _bad_pile_revealed,
    Ending.GATHERED: _gathered,
    Ending.BLACKOUT: _blackout,
    Ending.THROWN_CARD: _thrown_card,
    Ending.CARD_BOX: _card_box,
    Ending.STRAY_BACK: _stray_back,
    Ending.LANDS_IN_SHOUT: _lands_in_shout,
    Ending.FANNED_THEN_STACKED: _fanned_then_stacked,
    Ending.REVEAL: _reveal,
    Ending.HELD_UP: _held_up,
    Ending.STACKED_UNSEEN: _stacked_unseen,
    Ending.POOR_PICTURE: _poor_picture,
    Ending.BUMPED: _bumped,
    Ending.HAND_RESTS: _hand_rests,
}


def endgame(
    ending: Ending,
    players: Sequence[str],
    teams: bool = False,
    seed: int = 0,
    setting: Setting | None = None,
    conditions: Conditions = CALM,
    hands: Sequence[Path] = (),
    manner: Manner = Manner.TIDY,
    obeying: bool = False,
) -> ScriptedGame:
    rng = np.random.default_rng(seed)
    line_up = LineUp(tuple(players), teams)
    play = _Endgame(
        Director(setting or Setting.house(rng), line_up, rng, conditions, manner), hands
    )
    _SCRIPTS[ending](play)
    return play.close(obeying)


def busy_game(
    duration_s: float,
    seed: int = 0,
    setting: Setting | None = None,
    conditions: Conditions = CALM,
    hands: Sequence[Path] = (),
) -> ScriptedGame:
    """Four hands that never rest, among piles of which half are finished. Nobody calls."""
    rng = np.random.default_rng(seed)
    line_up = LineUp(DEMO_PLAYERS[:2])
    director = Director(setting or Setting.house(rng), line_up, rng, conditions, Manner.UNTIDY)
    players = [player for side in seat_players(director, hands) for player in side]
    ranks = [list(Rank)[n] for n in rng.permutation(len(Rank))]
    loose = [card for rank in ranks[6:] for card in four_of(rank, rng)]
    loose = [loose[n] for n in rng.permutation(len(loose))]
    director.lay_middle([loose.pop() for _ in range(4)], BEFORE_THE_FILM)
    for player in players:
        player.settle(BEFORE_THE_FILM)
        for n, pile in enumerate(player.piles):
            pile.cards = four_of(ranks.pop(0), rng) if n < 3 else [loose.pop() for _ in range(4)]
            laid = director.face_up(pile) if n < 3 else director.face_down(pile)
            director.put(pile, laid, BEFORE_THE_FILM)
    play_on(players, director, duration_s)
    for player in players:
        player.keep_still_until(duration_s + 1)
    director.game.duration_s = duration_s
    return director.game
