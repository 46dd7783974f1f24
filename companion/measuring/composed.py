"""Measures whole claims on composed tables: card art, laid out and shot by the simulator."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import combinations

import numpy as np

from companion.game.cards import Card, Rank
from companion.game.piles import Pile, Verdict
from companion.simulation.art.decks import Deck, Face
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Rng, ellipse_points, pick, polygon, project
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.layouts import Pose, Shape
from companion.simulation.scenes.tables import (
    FULL_HD,
    LOOK_ALIKES,
    TIDY_SHAPES,
    LaidPile,
    Setting,
    four_of,
    lay_apart,
    pushed_together,
)
from companion.vision.reading.recogniser import Recogniser
from companion.vision.tracking.tracker import Tracker

HD = (1280, 720)
_POOLED_FPS = 10
_LAYOUT_TRIES = 20
# A read pile is the laid one if their centres are this near, in card lengths.
_SAME_PILE = 0.75
# The middle's cards lie within this many card lengths of its line.
_MIDDLE = 0.6
_SKIN = (130, 160, 210)


@dataclass(frozen=True)
class Conditions:
    name: str
    size_wh: tuple[int, int] = FULL_HD
    shapes: tuple[Shape, ...] = TIDY_SHAPES
    viewpoint: Viewpoint = Viewpoint.ABOVE
    mirrored: bool = False
    touching: bool = False
    crowded: bool = False
    tight_strip: float | None = None
    pooled: bool = False


ABOVE = Conditions("1080p")
AT_45 = Conditions("1080p, 45 degrees", viewpoint=Viewpoint.AT_45)
LOW_VIEWS = (
    Conditions("720p, 60 degrees", HD, viewpoint=Viewpoint.AT_60),
    Conditions("1080p, 70 degrees", viewpoint=Viewpoint.AT_70),
    Conditions("720p, a laptop on the table", HD, (Shape.FAN,), Viewpoint.LAPTOP),
)
VIEWS = (ABOVE, AT_45, *LOW_VIEWS)
CONDITIONS = (
    ABOVE,
    Conditions("720p", HD),
    Conditions("720p, a second pooled", HD, pooled=True),
    AT_45,
    Conditions("1080p, loose heaps", shapes=(Shape.HEAP,)),
    Conditions(
        "1080p, edge to edge where it fits",
        shapes=(Shape.EDGE_TO_EDGE, Shape.EDGE_TO_EDGE, Shape.FAN),
    ),
    Conditions("1080p, piles touch", touching=True),
    Conditions("1080p, mirrored", mirrored=True),
    *LOW_VIEWS,
    Conditions("1080p, crowded", shapes=(Shape.FAN, Shape.ROW), crowded=True),
    Conditions("1080p, fans show 4 mm", shapes=(Shape.FAN, Shape.ROW), tight_strip=4 / 88),
)


class Fault(Enum):
    LOOK_ALIKE = "three and a look-alike"
    THREE = "three cards"
    FIVE = "five cards"
    SQUARED = "squared"
    HALF_HIDDEN = "a look-alike half hidden"
    SWAPPED = "two piles swapped a card"


@dataclass(frozen=True, eq=False)
class ClaimTable:
    """Two players. The one at the top has piles face down, and one with a look-alike in it."""

    setting: Setting
    honest: list[LaidPile]
    cheat: LaidPile
    other_honest: list[LaidPile]
    face_down: list[LaidPile]
    canvas: Canvas


def claim_table(art: Art, conditions: Conditions, rng: Rng) -> ClaimTable:
    setting = Setting.any(art, rng, conditions.size_wh, conditions.viewpoint)
    setting = replace(setting, tight_strip=conditions.tight_strip)
    if conditions.mirrored:
        flip = np.array([(-1, 0, conditions.size_wh[0]), (0, 1, 0), (0, 0, 1)])
        setting = replace(setting, view=flip @ setting.view)
    pair = pick(rng, LOOK_ALIKES)
    cheat, middle = (four_of(rank, rng) for rank in pair)
    n = int(rng.integers(4))
    cheat[n], middle[n] = middle[n], cheat[n]
    sets = [four_of(rank, rng) for rank in _shuffled([r for r in Rank if r not in pair], rng)]
    bottom, top = setting.places(2)
    top = [top[n] for n in rng.permutation(6)]
    face_down = [setting.face_down(place, rng) for place in top[3:]]
    # A long pile can leave the next one no room, and then the table is laid afresh.
    for _ in range(_LAYOUT_TRIES):
        laid = [*setting.middle(middle, rng), *face_down]
        for cards, place in zip([*sets[:8], cheat], [*bottom, *top[:3]], strict=True):
            laid.append(lay_apart(setting, cards, conditions.shapes, place, laid, rng))
        if all(one.distance_to(other) >= 0 for one, other in combinations(laid[4:], 2)):
            break
    if conditions.touching:
        for n in (-9, -7, -5):
            laid[n] = _slid_against(laid[n], laid[n + 1])
    if conditions.crowded:
        laid = pushed_together(setting, laid, rng)
    return ClaimTable(setting, laid[-9:-3], laid[-1], laid[-3:-1], laid[4:7], setting.set_out(laid))


def score_claims(
    recogniser: Recogniser, art: Art, conditions: Conditions, seeds: Sequence[int]
) -> Counter[str]:
    tally: Counter[str] = Counter()
    for seed in seeds:
        rng = np.random.default_rng([1, seed])
        table = claim_table(art, conditions, rng)
        piles = _read(recogniser, table, conditions, rng)
        verdicts = {
            laid: verdict_at(laid, piles, table.canvas)
            for laid in (*table.honest, table.cheat, *table.other_honest, *table.face_down)
        }
        honest = [verdicts[laid] for laid in (*table.honest, *table.other_honest)]
        # The claimant's side of the middle, which by a laptop is its left.
        across = 0 if conditions.viewpoint is Viewpoint.LAPTOP else 1
        side = np.sign(table.honest[0].centre[across])
        to_table = np.linalg.inv(table.setting.view)
        at_seat = sum(
            project(to_table, [pile.centre])[0, across] * side > _MIDDLE for pile in piles
        )
        tally.update(
            tables=1,
            claims_upheld=at_seat == 6 and honest[:6].count(Verdict.FOUR_OF_A_KIND) == 6,
            cheats_caught=verdicts[table.cheat] is Verdict.MISMATCH,
            cheats_passed=verdicts[table.cheat] is Verdict.FOUR_OF_A_KIND,
            face_down_piles=len(table.face_down),
            face_down_seen=sum(verdicts[laid] is Verdict.FACE_DOWN for laid in table.face_down),
            honest_piles=len(honest),
            honest_verified=honest.count(Verdict.FOUR_OF_A_KIND),
            honest_called_mismatch=honest.count(Verdict.MISMATCH),
        )
    return tally


def score_bad_piles(
    recogniser: Recogniser, art: Art, count: int, first_seed: int = 0, decks: Sequence[Deck] = ()
) -> dict[Fault, Counter[str]]:
    """For each fault, how many piles got each verdict.

    Faults and views take turns, six piles a table. Half of the tables have one of `decks`.
    """
    tallies: dict[Fault, Counter[str]] = {fault: Counter() for fault in Fault}
    for number in range(first_seed, first_seed + -(-count // 6)):
        fault, rng = list(Fault)[number % len(Fault)], np.random.default_rng([4, number])
        deck = pick(rng, decks) if decks and rng.random() < 0.5 else None
        piles, canvas, picture = bad_table(art, fault, rng, VIEWS[number % len(VIEWS)], deck)
        found = recogniser.read(picture).piles
        for laid in piles:
            verdict = verdict_at(laid, found, canvas)
            tallies[fault][verdict.value if verdict else "not found"] += 1
    return tallies


def bad_table(
    art: Art, fault: Fault, rng: Rng, view: Conditions = ABOVE, deck: Deck | None = None
) -> tuple[list[LaidPile], Canvas, Pixels]:
    setting = Setting.any(art, rng, view.size_wh, view.viewpoint)
    setting = replace(setting, deck=deck or setting.deck)
    shapes = [Shape.SQUARED] if fault is Fault.SQUARED else [*view.shapes, Shape.HEAP]
    piles: list[LaidPile] = []
    odd_ones = []
    for (cards, odd), place in zip(
        _bad_sets(fault, rng), pick(rng, setting.places(2)), strict=True
    ):
        piles.append(lay_apart(setting, cards, shapes, place, piles, rng))
        odd_ones.append((setting.deck.face(cards[odd], 1), piles[-1].poses[odd]))
    canvas = setting.set_out(piles)
    if fault is Fault.HALF_HIDDEN:
        for face, pose in odd_ones:
            _half_hide(canvas, face, pose, rng)
    return piles, canvas, setting.photograph(canvas, rng)


def verdict_at(laid: LaidPile, piles: Sequence[Pile], canvas: Canvas) -> Verdict | None:
    """Of the piles read at a laid pile's place, the one with the most cards."""
    to_table = np.linalg.inv(canvas.view)
    near = [
        p for p in piles if math.dist(project(to_table, [p.centre])[0], laid.centre) < _SAME_PILE
    ]
    return max(near, key=lambda pile: len(pile.cards)).verdict if near else None


def _read(
    recogniser: Recogniser, table: ClaimTable, conditions: Conditions, rng: Rng
) -> list[Pile]:
    if not conditions.pooled:
        return recogniser.read(table.setting.photograph(table.canvas, rng)).piles
    watcher = Tracker(recogniser)
    for number in range(_POOLED_FPS):
        view = watcher.observe(table.setting.photograph(table.canvas, rng), number / _POOLED_FPS)
    return [tracked.pile for tracked in view.piles if tracked.seen]


def _bad_sets(fault: Fault, rng: Rng) -> Iterator[tuple[list[Card], int]]:
    """Six bad piles from one deck, each with the position of its odd card.

    Where it can, the odd card has the suit that the pile lacks, so that only its rank is wrong.
    """
    pairs = [LOOK_ALIKES[0], LOOK_ALIKES[1], *LOOK_ALIKES[5:], (Rank.KING, Rank.JACK)]
    pairs = [pairs[n][:: pick(rng, (1, -1))] for n in rng.permutation(6)]
    for rank, other in pairs[:3] if fault is Fault.SWAPPED else pairs:
        cards, odd = four_of(rank, rng), int(rng.integers(4))
        look_alike = Card(other, cards[odd].suit)
        if fault is Fault.SWAPPED:
            yield (
                [card if n == odd else Card(other, card.suit) for n, card in enumerate(cards)],
                odd,
            )
        if fault is Fault.THREE:
            cards, odd = cards[:3], 0
        elif fault is Fault.FIVE:
            cards.insert(odd, look_alike)
        else:
            cards[odd] = look_alike
        yield cards, odd


def _half_hide(canvas: Canvas, face: Face, pose: Pose, rng: Rng) -> None:
    """A fingertip on half of the card's rank, at both ends of the card."""
    left, top, right, bottom = face.index_box
    width = face.picture.shape[1] / face.picture.shape[0]
    x, y = ((left + right) / 2 - 0.5) * width, top + (bottom - top) * 0.28 - 0.5
    towards = pick(rng, ((1, 0), (-1, 0), (0, -1)))
    tip = ellipse_points(x + towards[0] * 0.05, y + towards[1] * 0.06, 0.05, 0.06)
    mask = np.zeros(canvas.picture.shape[:2], np.uint8)
    for end in (1, -1):
        polygon(mask, project(canvas.view, pose.place(tip * end)), (255,))
    canvas.cover(np.full_like(canvas.picture, _SKIN), mask)


def _slid_against(pile: LaidPile, other: LaidPile) -> LaidPile:
    step = (other.centre - pile.centre) / 100
    while pile.distance_to(other) > 0:
        pile = pile.moved(step)
    return pile


def _shuffled(ranks: list[Rank], rng: Rng) -> list[Rank]:
    return [ranks[n] for n in rng.permutation(len(ranks))]
