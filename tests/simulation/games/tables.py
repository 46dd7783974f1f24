"""What a script really shows, worked out from its cards and not from what it says of itself."""

from collections import Counter
from functools import cache

import numpy as np

from companion.game.lineup import LineUp
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.tables import Setting

NAMES = ("Ann", "Bob", "Cy", "Di")
LINE_UPS = (LineUp(NAMES[:2]), LineUp(NAMES[:3]), LineUp(NAMES), LineUp(NAMES, teams=True))


@cache
def small_setting(viewpoint=Viewpoint.ABOVE):
    return Setting.house(np.random.default_rng(0), (320, 180), viewpoint)


def lying(game, at):
    return [each.pile for each in game.lying if each.start_s <= at < each.end_s]


def carried(game, at):
    return [each for each in game.carried if each.start_s <= at < each.end_s]


def cards_in_play(game, at):
    """How often each known card is there, and how many lie face down."""
    known = Counter(card for each in (*lying(game, at), *carried(game, at)) for card in each.cards)
    return known, sum(len(pile.poses) for pile in lying(game, at) if not pile.cards)


def finished_piles(game, side, at):
    """The fours of a kind that lie nearer to this side's places than to any other's."""

    def owner(pile):
        distances = [min(np.hypot(*(pile.centre - (p.x, p.y))) for p in own) for own in game.places]
        return np.argmin(distances)

    fours = [
        p for p in lying(game, at) if len(p.cards) == 4 and len({c.rank for c in p.cards}) == 1
    ]
    return [pile for pile in fours if owner(pile) == side]


def has_finished(game, call):
    """Whether the caller's side has all its piles down by 1.2 s into the call."""
    side = game.line_up.side_of(call.player).index
    moments = np.arange(call.at, call.at + 1.2, 0.05)
    return any(len(finished_piles(game, side, at)) == len(game.places[side]) for at in moments)
