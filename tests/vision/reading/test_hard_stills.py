"""Composed stills from another simulator: low views, crowding, other decks and clutter."""

import json

import pytest

from companion.game.piles import Verdict
from companion.media.pictures import load_picture
from tests.scenes import SHARED, needs_shared_data, shipped_reader


def read_still(name):
    """Its piles, and the ranks that should pass."""
    stills = json.loads((SHARED / "failing" / "answers.json").read_text())["stills"]
    [answer] = [still for still in stills if still["file"] == f"{name}.jpg"]
    reading = shipped_reader().read(load_picture(SHARED / "failing" / answer["file"]))
    assert reading.face_down == answer["face_down"]
    return reading.piles, answer["four_of_a_kind"]


def ranks(piles, verdict):
    return sorted(pile.cards[0].card.rank.value for pile in piles if pile.verdict is verdict)


@needs_shared_data
@pytest.mark.parametrize(
    "name", ["dutch", "russian", "black-deck", "french-queens-and-tens", "small-boxes-beside-backs"]
)
def test_another_deck_or_a_cluttered_deal_gets_its_answer(name):
    piles, answer = read_still(name)
    assert ranks(piles, Verdict.FOUR_OF_A_KIND) == answer


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "at_least"),
    [("low-60-degrees", 7), ("low-70-degrees", 10), ("laptop-on-the-table", 9), ("crowded", 10)],
)
def test_of_eleven_far_or_crowded_piles_most_pass_and_none_is_accused(name, at_least):
    piles, answer = read_still(name)
    passed = ranks(piles, Verdict.FOUR_OF_A_KIND)
    assert set(passed) <= set(answer) and len(passed) >= at_least
    assert ranks(piles, Verdict.MISMATCH) in ([], ["6"]), "only the sixes hold a nine"
