"""Whole claims and endgames, as pixels through the real models."""

import pytest

from companion.live.replay import replay
from companion.measuring.composed import CONDITIONS, score_bad_piles, score_claims
from companion.measuring.endgames import LINE_UPS
from companion.simulation.art import Art
from companion.simulation.games import Ending, endgame
from companion.simulation.recording import timed_frames
from companion.training.recipe import Recipe
from tests.scenes import SHARED, needs_shared_data, shipped_reader


@pytest.mark.parametrize(("number", "ending"), list(enumerate(Ending)))
def test_each_ending_is_ruled_rightly(number, ending):
    line_up = LINE_UPS[number % len(LINE_UPS)]
    game = endgame(ending, line_up.players, line_up.teams, seed=number)
    replayed = replay(timed_frames(game, 10), line_up, game.calls, shipped_reader())
    assert tuple(ruling.decision.value for ruling in replayed.rulings) == game.rulings
    assert replayed.winner == game.winner


@needs_shared_data
@pytest.mark.parametrize("conditions", CONDITIONS, ids=lambda conditions: conditions.name)
def test_on_unseen_decks_no_cheat_passes_and_no_honest_pile_is_accused(conditions):
    art = Recipe.load().art(SHARED / "art", held_out=True)
    tally = score_claims(shipped_reader(), art, conditions, range(2))
    assert (tally["cheats_passed"], tally["honest_called_mismatch"]) == (0, 0)
    assert tally["cheats_caught"] > 0


def test_no_kind_of_bad_pile_passes():
    tallies = score_bad_piles(shipped_reader(), Art(), 36)
    assert [(t.total(), t["four-of-a-kind"]) for t in tallies.values()] == [(6, 0)] * 6
