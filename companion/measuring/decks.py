"""Measures other decks, backs and jokers on composed tables, each read cold from one frame."""

from collections import Counter
from dataclasses import replace
from math import pi

import numpy as np
from tqdm import tqdm

from companion.game.alphabets import ALPHABETS, ENGLISH_LETTERS, GLYPHS, glyph_of
from companion.game.cards import DECK, Rank
from companion.game.piles import Verdict
from companion.measuring.composed import verdict_at
from companion.simulation.art.decks import (
    FOUR_COLOURS,
    SILVER_AND_GOLD,
    BlackDeck,
    BlankCornerDeck,
    Deck,
    Face,
    IndexStyle,
    ReprintedDeck,
    house_deck,
)
from companion.simulation.art.lettering import pen_lettering
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Rng, pick, project
from companion.simulation.art.pips import draw_pips
from companion.simulation.art.styles import side_by_side
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.clutter import print_mat, put_any_look_alike
from companion.simulation.scenes.layouts import CARD_WIDTH, Pose, Shape, arrange
from companion.simulation.scenes.tables import (
    FULL_HD,
    TIDY_SHAPES,
    LaidPile,
    Setting,
    four_of,
    lay_apart,
)
from companion.vision.reading.recogniser import Recogniser

# Letters that no alphabet has and that training never shows.
HELD_OUT_LETTERS = ("A", "W", "G", "Ж")
# Ranks whose glyphs are alike in some alphabet: D and 10, B and 8, 1 and V, T and 7, R or Kn and K.
_ALIKE_IN_PRINT = (
    (Rank.QUEEN, Rank.TEN),
    (Rank.JACK, Rank.EIGHT),
    (Rank.ACE, Rank.JACK),
    (Rank.ACE, Rank.SEVEN),
    (Rank.KING, Rank.JACK),
    (Rank.QUEEN, Rank.ACE),
)
_BACK_VIEWS = (Viewpoint.ABOVE, Viewpoint.AT_45, Viewpoint.AT_60)
# Between the middle and the two rows of piles, in card lengths.
_CLUTTER_PLACES = ((-4.3, 0.0), (-2.7, 0.1), (2.7, -0.1), (4.3, 0.0))
_MAT_SHARE = 0.3
# What a tight fan shows of each card, in card lengths: 2.5 to 7 mm.
_SLIVERS = (0.028, 0.08)
# A joker is found if one is read this near it, in card lengths.
_SAME_JOKER = 0.6


def other_decks(art: Art) -> dict[str, Deck]:
    """The art's own, or without any, a drawn deck of each kind. The last is always drawn."""
    beside = {"rank beside suit": side_by_side_deck(9)}
    if art.more_decks:
        return {**{deck.name: deck for deck in art.more_decks}, **beside}
    return {
        **{each.name: house_deck(n, each.variants[0]) for n, each in enumerate(ALPHABETS) if n},
        "black": BlackDeck(house_deck(6, ENGLISH_LETTERS, SILVER_AND_GOLD)),
        "four colours": house_deck(7, ENGLISH_LETTERS, FOUR_COLOURS),
        "unknown letters": house_deck(8, HELD_OUT_LETTERS),
        **beside,
    }


def side_by_side_deck(seed: int) -> Deck:
    rng = np.random.default_rng(seed)
    style = IndexStyle(pen_lettering(rng), draw_pips(rng))
    return ReprintedDeck(BlankCornerDeck(seed), side_by_side(style, rng))


def measure_decks(
    recogniser: Recogniser, art: Art, tables: int
) -> dict[str, dict[str, Counter[str]]]:
    """For each of three measures, a tally for each deck or view, over so many tables."""
    decks = tqdm(other_decks(art).items(), "Other decks", leave=False, disable=None)
    seeds = range(tables)
    return {
        "other_decks": {name: score_deck(recogniser, art, deck, seeds) for name, deck in decks},
        "backs": {view.value: score_backs(recogniser, art, view, seeds) for view in _BACK_VIEWS},
        "slivers": {Viewpoint.ABOVE.value: score_slivers(recogniser, art, seeds)},
    }


def score_deck(recogniser: Recogniser, art: Art, deck: Deck, seeds: range) -> Counter[str]:
    """Whole decks face up, in which two piles have swapped a card for one that looks like it."""
    tally: Counter[str] = Counter()
    known = {rank for rank in Rank if glyph_of(rank, deck.letters) in GLYPHS}
    for seed in seeds:
        rng = np.random.default_rng([5, seed])
        setting = replace(Setting.any(art, rng), deck=deck)
        sets = {rank: four_of(rank, rng) for rank in Rank}
        one, other = (sets[rank] for rank in _ALIKE_IN_PRINT[seed % len(_ALIKE_IN_PRINT)])
        n = [card.suit for card in other].index(one[0].suit)
        one[0], other[n] = other[n], one[0]
        laid = setting.middle(sets.pop(Rank.FIVE), rng)
        places = [place for seat in setting.places(2) for place in seat]
        for cards, number in zip(sets.values(), rng.permutation(12), strict=True):
            laid.append(lay_apart(setting, cards, TIDY_SHAPES, places[number], laid, rng))
        canvas = setting.set_out(laid)
        reading = recogniser.read(setting.photograph(canvas, rng))
        centres = project(canvas.view, [pile.centre for pile in laid])
        right = wrong = 0
        for pile in reading.piles:
            nearest = np.argsort(np.hypot(*(centres - pile.centre).T))
            # The middle's four cards may be read as one pile.
            there = laid[:4] if nearest[0] < 4 else [laid[nearest[0]]]
            hits = sum(any(seen.card in each.cards for each in there) for seen in pile.cards)
            right, wrong = right + hits, wrong + len(pile.cards) - hits
        tally.update(cards=sum(c.rank in known for c in DECK), read=right, misread=wrong)
        for each in laid[4:]:
            verdict, ranks = verdict_at(each, reading.piles, canvas), {c.rank for c in each.cards}
            passed, accused = verdict is Verdict.FOUR_OF_A_KIND, verdict is Verdict.MISMATCH
            if len(ranks) > 1:
                tally.update(bad_piles=1, bad_passed=passed)
            elif ranks <= known:
                tally.update(honest_piles=1, verified=passed, accused=accused)
            else:
                tally.update(unknown_piles=1, unknown_judged=passed or accused)
    return tally


def score_backs(
    recogniser: Recogniser, art: Art, viewpoint: Viewpoint, seeds: range
) -> Counter[str]:
    """Among look-alikes: a deal, and then a late game with two piles down and a stray joker."""
    tally: Counter[str] = Counter()
    for seed in seeds:
        for late in (False, True):
            rng = np.random.default_rng([6, seed, late])
            setting = _cluttered(Setting.any(art, rng, FULL_HD, viewpoint), art, rng)
            places = [place for seat in setting.places(2) for place in seat]
            *places, last = (places[n] for n in rng.permutation(12))
            middle, *sets = (four_of(list(Rank)[n], rng) for n in rng.permutation(13))
            down = [setting.face_down(place, rng) for place in places[: 2 if late else None]]
            down += [] if late else [setting.face_down(last, rng)]
            laid = [*setting.middle(middle, rng), *down]
            for cards, place in zip(sets, places[len(down) :], strict=False):
                laid.append(lay_apart(setting, cards, TIDY_SHAPES, place, laid, rng))
            canvas = setting.set_out(laid)
            if late:
                canvas.lay(Face(art.any_joker(rng)), last)
            reading = recogniser.read(setting.photograph(canvas, rng))
            seen = sum(verdict_at(p, reading.piles, canvas) is Verdict.FACE_DOWN for p in down)
            joker_at, reach = project(canvas.view, [(last.x, last.y)])[0], canvas.card_px(last)
            joker = late and any(
                pile.jokers and np.hypot(*(pile.centre - joker_at)) < _SAME_JOKER * reach
                for pile in reading.piles
            )
            false = reading.face_down > seen or reading.jokers > joker
            tally.update(tables=1, face_down=len(down), seen=seen, with_false=false)
            tally.update(jokers=late, jokers_seen=joker)
    return tally


def score_slivers(recogniser: Recogniser, art: Art, seeds: range) -> Counter[str]:
    """Honest fans too tight to show a whole index, and in each table one with a wrong card."""
    tally: Counter[str] = Counter()
    for seed in seeds:
        rng = np.random.default_rng([7, seed])
        setting = Setting.any(art, rng)
        spare, *sets = (four_of(list(Rank)[n], rng) for n in rng.permutation(13))
        sets[0][1] = next(card for card in spare if card.suit is sets[0][1].suit)
        places = [place for seat in setting.places(2) for place in seat]
        box, laid = setting.deck.index_box, []
        for cards, place in zip(sets, places, strict=True):
            show = rng.uniform(*_SLIVERS) / (box[2] * CARD_WIDTH)
            poses = arrange(pick(rng, (Shape.FAN, Shape.ROW)), 4, box, rng, show)
            laid.append(LaidPile(tuple(pose.then(place) for pose in poses), tuple(cards)))
        canvas = setting.set_out(laid)
        piles = recogniser.read(setting.photograph(canvas, rng)).piles
        bad, *honest = (verdict_at(each, piles, canvas) for each in laid)
        tally.update(bad_piles=1, bad_passed=bad is Verdict.FOUR_OF_A_KIND)
        tally.update(
            honest_piles=len(honest),
            verified=honest.count(Verdict.FOUR_OF_A_KIND),
            accused=honest.count(Verdict.MISMATCH),
        )
    return tally


def _cluttered(setting: Setting, art: Art, rng: Rng) -> Setting:
    canvas = Canvas(setting.table, setting.view)
    if rng.random() < _MAT_SHARE:
        print_mat(canvas, rng, Pose(), 9)
    for x, y in _CLUTTER_PLACES:
        put_any_look_alike(canvas, art, rng, Pose(x, y, rng.uniform(0, 2 * pi)))
    return replace(setting, table=canvas.picture)
