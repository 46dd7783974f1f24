"""Whole claims and endgames, as pixels through the real models."""

from dataclasses import replace

import numpy as np
import pytest

from companion.game.cards import Card
from companion.game.piles import Verdict
from companion.live.replay import replay
from companion.measuring.composed import CONDITIONS, Fault, bad_table, score_bad_piles, score_claims
from companion.measuring.games import LINE_UPS
from companion.simulation.art.decks import house_deck
from companion.simulation.art.library import Art
from companion.simulation.art.paint import resized
from companion.simulation.games.endings import Ending, endgame
from companion.simulation.games.filming import timed_frames
from companion.simulation.scenes.tables import Setting
from companion.training.recipe import Recipe
from tests.scenes import SHARED, needs_shared_data, shipped_reader


@pytest.mark.parametrize(("number", "ending"), list(enumerate(Ending))[:3])
def test_each_ending_is_ruled_rightly(number, ending):
    line_up = LINE_UPS[number % len(LINE_UPS)]
    game = endgame(ending, line_up.players, line_up.teams, seed=number)
    replayed = replay(timed_frames(game, 10), line_up, game.calls, shipped_reader())
    assert tuple(ruling.decision.value for ruling in replayed.rulings) == game.rulings
    assert replayed.winner == game.winner


def ruled(ending, **changes):
    setting = replace(Setting.house(np.random.default_rng(0)), **changes)
    game = endgame(ending, LINE_UPS[0].players, setting=setting)
    replayed = replay(timed_frames(game, 10), LINE_UPS[0], game.calls, shipped_reader())
    return [ruling.decision.value for ruling in replayed.rulings]


def test_an_early_call_is_rejected_even_if_the_back_looks_like_a_face():
    face = house_deck().face(Card.parse("AS"), 504).picture
    without_indices = resized(face[130:-130, 70:-70], *face.shape[1::-1])
    assert ruled(Ending.EARLY, back=without_indices) == ["rejected"]


@pytest.mark.parametrize(
    ("ending", "ruling"), [(Ending.HONEST, "upheld"), (Ending.EARLY_IN_HAND, "rejected")]
)
def test_a_checked_cloth_is_told_from_a_pile(ending, ruling):
    y, x = np.ogrid[:1080, :1920]
    dye = (x // 45 % 2 + y // 45 % 2)[..., None] / 2
    cloth = (235 - dye * (190, 190, 50)).astype(np.uint8)
    assert ruled(ending, table=cloth) == [ruling]


@needs_shared_data
@pytest.mark.parametrize("conditions", CONDITIONS, ids=lambda conditions: conditions.name)
def test_on_unseen_decks_no_cheat_passes_and_no_honest_pile_is_accused(conditions):
    art = Recipe.load().art(SHARED / "art", held_out=True)
    tally = score_claims(shipped_reader(), art, conditions, range(1))
    assert (tally["cheats_passed"], tally["honest_called_mismatch"]) == (0, 0)
    assert tally["honest_verified"] > 0 or conditions.tight_strip


def test_no_kind_of_bad_pile_passes():
    tallies = score_bad_piles(shipped_reader(), Art(), 36)
    assert [(t.total(), t["four-of-a-kind"]) for t in tallies.values()] == [(6, 0)] * 6


@needs_shared_data
@pytest.mark.parametrize("seed", [142, 160])
def test_a_queen_half_under_a_fingertip_does_not_pass_for_a_ten(seed):
    art = Recipe.load().art(SHARED / "art", held_out=True)
    *_, picture = bad_table(art, Fault.HALF_HIDDEN, np.random.default_rng([2, seed]))
    verdicts = {pile.verdict for pile in shipped_reader().read(picture).piles}
    assert verdicts == {Verdict.MISMATCH, Verdict.UNCLEAR}
