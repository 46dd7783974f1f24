"""Whole claims, as pixels through the real models."""

import numpy as np
import pytest

from companion.game.piles import Verdict
from companion.measuring.composed import (
    CONDITIONS,
    LOW_VIEWS,
    Fault,
    bad_table,
    score_bad_piles,
    score_claims,
)
from companion.simulation.art.library import Art
from companion.training.recipe import Recipe
from tests.scenes import SHARED, needs_shared_data, shipped_reader


@needs_shared_data
@pytest.mark.parametrize("conditions", CONDITIONS, ids=lambda conditions: conditions.name)
def test_on_unseen_decks_no_cheat_passes_and_no_honest_pile_is_accused(conditions):
    art = Recipe.load().art(SHARED / "art", held_out=True)
    tally = score_claims(shipped_reader(), art, conditions, range(2))
    assert (tally["cheats_passed"], tally["honest_called_mismatch"]) == (0, 0)
    assert tally["honest_verified"] > 0 or conditions.tight_strip
    # A cheat's pile is caught only if it can be read, and otherwise it is asked for.
    assert tally["cheats_caught"] > 0 or conditions.tight_strip or conditions in LOW_VIEWS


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
