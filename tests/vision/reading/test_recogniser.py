import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.game.cards import DECK
from companion.game.piles import Verdict
from companion.measuring.decks import side_by_side_deck
from companion.measuring.photos import Score, labelled_photos, read_photos
from companion.media.pictures import load_picture
from companion.simulation.art.decks import Face
from companion.simulation.art.jokers import draw_joker
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.layouts import Pose, Shape
from companion.simulation.scenes.tables import pushed_together
from companion.vision.reading.deck_check import check_deck
from tests.scenes import SHARED, Scene, cards, needs_shared_data, shipped_reader, summary

SEVENS = "7C 7D 7H 7S"


def read(picture):
    return shipped_reader().read(picture)


@pytest.mark.parametrize("shape", [shape for shape in Shape if shape is not Shape.SQUARED])
def test_four_of_a_kind_passes_however_it_is_laid_and_turned(shape):
    scene = Scene()
    laid = scene.up(SEVENS, -3, 0, shape, 2.2), scene.up("QC QD QH QS", 3, 0, shape, -0.9)
    assert summary(read(scene.photo(*laid)).piles) == [
        ("four-of-a-kind", SEVENS),
        ("four-of-a-kind", "QC QD QH QS"),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_rank_may_stand_beside_its_suit(seed):
    scene = Scene(seed)
    scene.setting = replace(scene.setting, deck=side_by_side_deck(seed))
    laid = scene.up(SEVENS, -3, 0, Shape.ROW, 0.4), scene.up("6C 9D 6H 6S", 3, 0, Shape.ROW, 3)
    honest, bad = summary(read(scene.photo(*laid)).piles)
    assert honest == ("four-of-a-kind", SEVENS)
    assert bad in [("mismatch", "6C 6H 6S 9D"), ("unclear", "6C 6H 6S")]


def test_false_piles_do_not_pass():
    scene = Scene()
    picture = scene.photo(
        scene.up("6C 9D 6H 6S", -4, angle=3),
        scene.up("KC KD KH", -2),
        scene.up("2C 2D 2H 2S", 0, shape=Shape.SQUARED),
        scene.up("8C 3D 8D 8H 8S", 2),
        scene.down(4, 0),
    )
    assert summary(read(picture).piles) == [
        ("mismatch", "6C 6H 6S 9D"),
        ("unclear", "KC KD KH"),
        ("unclear", "2S"),
        ("mismatch", "3D 8C 8D 8H 8S"),
        ("face-down", ""),
    ]


@pytest.mark.parametrize(
    ("viewpoint", "size_wh"),
    [
        (Viewpoint.AT_60, (1280, 720)),
        (Viewpoint.AT_70, (1920, 1080)),
        (Viewpoint.LAPTOP, (1280, 720)),
    ],
)
def test_a_low_camera_needs_no_option(viewpoint, size_wh):
    scene = Scene(size_wh=size_wh, viewpoint=viewpoint)
    laid = scene.up(SEVENS, -2, 1.5), scene.up("KC KD KH KS", 0, -0.3, angle=3)
    picture = scene.photo(*laid, scene.up("6C 9D 6H 6S", 1, 1.5, angle=1.5))
    assert summary(read(picture).piles) == [
        ("four-of-a-kind", SEVENS),
        ("four-of-a-kind", "KC KD KH KS"),
        ("mismatch", "6C 6H 6S 9D"),
    ]


def test_piles_crowded_against_each_other_and_the_middle_are_verified():
    scene = Scene()
    sets = [" ".join(rank + suit for suit in "CDHS") for rank in "2345"]
    laid = [scene.up(four, n * 2 - 3, 2) for n, four in enumerate(sets)]
    laid += scene.setting.middle(cards("KC 9D AH 8S"), scene.rng)
    piles = read(scene.photo(*pushed_together(scene.setting, laid, scene.rng))).piles
    assert [four for verdict, four in summary(piles) if verdict != "unclear"] == sets


@pytest.mark.parametrize("shown_mm", [4, 6, 8])
def test_a_tight_fan_is_not_accused(shown_mm):
    scene = Scene()
    scene.setting = replace(scene.setting, tight_strip=shown_mm / 88)
    sets = [" ".join(rank + suit for suit in "CDHS") for rank in ("8", "Q", "10", "6", "K")]
    piles = read(scene.photo(*(scene.up(four, n * 2 - 4) for n, four in enumerate(sets)))).piles
    assert len(piles) == len(sets)
    assert Verdict.MISMATCH not in {pile.verdict for pile in piles}


def test_a_mirrored_picture_reads_the_same():
    scene = Scene()
    picture = scene.photo(scene.up("2C 2D 2H 2S", -2), scene.up("5C 5D 5H JS", 2))
    reading = read(cv2.flip(picture, 1))
    assert reading.sight.mirrored
    assert summary(reading.piles) == [
        ("mismatch", "5C 5D 5H JS"),
        ("four-of-a-kind", "2C 2D 2H 2S"),
    ]


@pytest.mark.parametrize("zoom", [0.6, 3, 7])
def test_cards_are_read_near_and_far(zoom):
    scene = Scene()
    close = cv2.resize(scene.photo(scene.up(SEVENS))[380:700, 760:1160], None, fx=zoom, fy=zoom)
    assert summary(read(close).piles) == [("four-of-a-kind", SEVENS)]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (720, 1280)])
def test_finding_nothing_is_an_ordinary_result(shape):
    assert read(np.full((*shape, 3), 90, np.uint8)).piles == []


def spread(scene, deck):
    rows = [deck[first : first + 13] for first in range(0, len(deck), 13)]
    return [
        scene.setting.face_up(row, Shape.ROW, Pose(n % 2 * 4 - 2.6, n // 2 * 2.6 - 1.3), scene.rng)
        for n, row in enumerate(rows)
    ]


def test_a_whole_deck_checks_out():
    scene = Scene()
    assert check_deck(shipped_reader(), scene.photo(*spread(scene, DECK))).complete


def test_the_deck_check_names_missing_cards_doubles_and_jokers():
    scene = Scene()
    [missing, double] = cards("4D KH")
    canvas = scene.setting.set_out(spread(scene, [double if c == missing else c for c in DECK]))
    canvas.lay(Face(draw_joker(scene.rng)), Pose(4.6, 0, 0.3))
    found = check_deck(shipped_reader(), scene.setting.photograph(canvas, scene.rng))
    assert (found.missing, found.doubles, found.jokers) == ((missing,), (double,), 1)


@needs_shared_data
def test_real_fans_are_four_of_a_kind():
    folder = SHARED / "photos" / "test" / "webcam-four-of-a-kind"
    labels = json.loads((folder / "labels.json").read_text())["images"]
    fans = [name for name, label in labels.items() if "fan" in label["tags"]]
    assert fans
    for name in fans:
        verdicts = [pile.verdict for pile in read(load_picture(folder / name)).piles]
        assert verdicts.count(Verdict.FOUR_OF_A_KIND) == 1, name


@needs_shared_data
def test_real_photos_are_read():
    photos = labelled_photos(SHARED / "photos" / "test")[::10]
    score = Score.of(read_photos(shipped_reader(), photos))
    assert score.recall >= 0.98
    assert score.precision >= 0.99
    assert score.wholly_right >= 0.85


@pytest.mark.parametrize("seed", range(4))
def test_a_face_down_pile_is_found_with_nothing_near_it(seed):
    scene = Scene(seed, (1280, 720))
    piles = read(scene.photo(scene.up("7C 7D 7H 7S", -3), scene.down(2, 0))).piles
    assert sum(pile.face_down for pile in piles) == 1
