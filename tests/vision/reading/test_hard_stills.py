"""Composed stills from another simulator: low views, crowding, other decks and clutter."""

import json

import pytest

from companion.game.piles import Verdict
from companion.media.pictures import load_picture
from tests.scenes import SHARED, needs_shared_data, shipped_reader

STILLS = (
    "low-60-degrees",
    "low-70-degrees",
    "laptop-on-the-table",
    "crowded",
    "dutch",
    "russian",
    "black-deck",
    "french-queens-and-tens",
    "small-boxes-beside-backs",
)


@needs_shared_data
@pytest.mark.parametrize("name", STILLS)
def test_a_hard_still_gets_its_answer(name):
    stills = json.loads((SHARED / "failing" / "answers.json").read_text())["stills"]
    [answer] = [still for still in stills if still["file"] == f"{name}.jpg"]
    reading = shipped_reader().read(load_picture(SHARED / "failing" / answer["file"]))
    passed = [pile for pile in reading.piles if pile.verdict is Verdict.FOUR_OF_A_KIND]
    assert sorted(pile.cards[0].card.rank.value for pile in passed) == answer["four_of_a_kind"]
    assert reading.face_down == answer["face_down"]
