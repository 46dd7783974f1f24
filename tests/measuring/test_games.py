"""Each kind of ending, as pixels through the real models and the real referee."""

import json
from dataclasses import replace

import numpy as np
import pytest

from companion.game.calls import Call
from companion.game.cards import Card
from companion.game.lineup import LineUp
from companion.live.replay import replay
from companion.measuring.games import LINE_UPS, VIEWS, Figures, Result, Trial, referee
from companion.media.video import video_frames
from companion.simulation.art.decks import house_deck
from companion.simulation.art.paint import resized
from companion.simulation.games.conditions import Conditions
from companion.simulation.games.endings import Ending, endgame
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.tables import Setting
from companion.training.recipe import Recipe
from tests.scenes import SHARED, needs_shared_data, shipped_reader

HD = (1280, 720)
ANSWERS = SHARED / "failing" / "answers.json"
ONCE_WRONG = json.loads(ANSWERS.read_text())["rulings"] if ANSWERS.exists() else [{"file": "none"}]


def refereed(ending, seed=0, viewpoint=Viewpoint.ABOVE, **changes):
    setting = replace(Setting.house(np.random.default_rng(seed), HD, viewpoint), **changes)
    line_up = LINE_UPS[seed % len(LINE_UPS)]
    is_low = viewpoint is not Viewpoint.ABOVE
    game = endgame(ending, line_up.players, line_up.teams, seed, setting, obeying=is_low)
    return referee(Trial(seed, ending.value, viewpoint.value, game), shipped_reader())


def assert_ruled_rightly(*args, **changes):
    result = refereed(*args, **changes)
    assert result.right, str(result)


@pytest.mark.parametrize(("seed", "ending"), list(enumerate(Ending)))
def test_each_ending_is_ruled_rightly(seed, ending):
    assert_ruled_rightly(ending, seed)


@pytest.mark.parametrize(
    ("ending", "viewpoint"),
    [
        (Ending.HONEST, Viewpoint.LAPTOP),
        (Ending.EARLY, Viewpoint.LAPTOP),
        (Ending.TAKES_LAST_CARD, Viewpoint.AT_60),
    ],
)
def test_a_low_camera_rules_rightly_when_the_players_do_as_they_are_asked(ending, viewpoint):
    assert_ruled_rightly(ending, 0, viewpoint)


def test_an_early_call_is_rejected_even_if_the_back_looks_like_a_face():
    face = house_deck().face(Card.parse("AS"), 504).picture
    without_indices = resized(face[130:-130, 70:-70], *face.shape[1::-1])
    assert_ruled_rightly(Ending.EARLY, back=without_indices)


@pytest.mark.parametrize("ending", [Ending.HONEST, Ending.EARLY_IN_HAND])
def test_a_checked_cloth_is_told_from_a_pile(ending):
    y, x = np.ogrid[: HD[1], : HD[0]]
    dye = (x // 30 % 2 + y // 30 % 2)[..., None] / 2
    assert_ruled_rightly(ending, table=(235 - dye * (190, 190, 50)).astype(np.uint8))


@needs_shared_data
@pytest.mark.parametrize("answer", ONCE_WRONG, ids=lambda answer: answer["file"])
def test_a_video_that_was_once_ruled_wrongly_gets_its_right_answer(answer):
    calls = [Call(float(at), name) for name, at in (call.split("@") for call in answer["calls"])]
    frames = video_frames(ANSWERS.parent / answer["file"])
    replayed = replay(frames, LineUp(("Ann", "Bob")), calls, shipped_reader())
    assert [ruling.decision.value for ruling in replayed.rulings] == answer["rulings"]
    assert replayed.winner == answer["winner"]


def test_asking_the_table_is_neither_of_the_two_errors_but_loses_the_winner():
    def result(*rulings, winner=None):
        script = (False, True), ("rejected", "upheld"), "Owl"
        return Result(0, "", "", LINE_UPS[0], *script, rulings, ("",) * len(rulings), winner)

    results = [
        result("rejected", "upheld", winner="Owl"),
        result("upheld", winner="Fox"),
        result("rejected", "rejected"),
        result("unclear", "unclear"),
    ]
    assert Figures.of(results) == Figures(
        games=4,
        false_calls=4,
        false_calls_upheld=1,
        honest_calls=4,
        honest_calls_rejected=1,
        wrong_winners=1,
        shown=4,
        right_winner_without_a_tap=1,
        right_winner_at_first_showing=1,
        wholly_right=1,
    )


@needs_shared_data
def test_a_back_laid_against_the_pictures_edge_is_no_hand_that_shelters_a_late_pile():
    art, seed = Recipe.load().art(SHARED / "art", held_out=True), 3000102
    rng, view = np.random.default_rng([3, 0, seed]), VIEWS[seed % len(VIEWS)]
    setting, conditions = Setting.any(art, rng, view.size_wh, view.viewpoint), Conditions.harsh(rng)
    players = LINE_UPS[2].players
    game = endgame(Ending.EARLY, players, False, seed, setting, conditions, art.hands, view.manner)
    trial = Trial(seed, Ending.EARLY.value, view.name, game)
    assert "upheld" not in referee(trial, shipped_reader()).rulings
