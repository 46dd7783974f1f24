"""What looks add up to, with no model."""

from dataclasses import replace

import numpy as np
import pytest

from companion.game.cards import DECK
from companion.game.piles import Verdict
from companion.game.table import BEYOND_DOUBT
from companion.simulation.scenes.layouts import Pose
from companion.vision.looking.look import Look
from companion.vision.models.detections import Detections, Patch
from companion.vision.models.mask import Surface
from companion.vision.models.windows import scaling
from companion.vision.tracking.evidence import Evidence
from companion.vision.tracking.table import Table
from tests.game.watching import CELL_PX, FAN_STEP, NEAR, cells_round
from tests.scenes import cards
from tests.vision.reading.made_up import index
from tests.vision.tracking.watched import sure

SEVENS = "7C 7D 7H 7S"
HAND, CUT = None, ""
NOWHERE = cells_round([], 0)


def after(*looks, chance=0.999):
    """The pile, of which each look read these cards. Only a hand changes the picture."""
    table, was_hand = Table(), True
    for at, text in enumerate(looks):
        names = enumerate((text or "").split())
        found = Detections([index(name, Pose(5 + n * FAN_STEP, 4), chance) for n, name in names])
        labels = np.full(NOWHERE.shape, Surface.FACE if text else Surface.HAND, np.uint8)
        changed, searched = NOWHERE | (was_hand or not text), NOWHERE | bool(text)
        look = Look(
            at / 10, NEAR, np.eye(3), labels, scaling(1 / CELL_PX), changed, searched, found
        )
        view, was_hand = table.see(replace(look, is_cut=text == CUT)), not text
    [tracked] = view.piles or [None]
    return tracked


def test_one_look_confirms_nothing():
    assert not sure(after(SEVENS))


def test_a_look_that_misses_a_card_does_not_undo_those_that_read_it():
    tracked = after(SEVENS, "7C 7D 7H", SEVENS, "7C 7D 7H")
    assert tracked.pile.verdict is Verdict.FOUR_OF_A_KIND and sure(tracked) == set(cards(SEVENS))


def test_a_card_that_one_look_misread_is_never_confirmed_and_is_outvoted():
    assert sure(after("7C 7D 7H 2S", "7C 7D 7H")) == set(cards("7C 7D 7H"))
    assert after("7C 7D 7H 2S", *["7C 7D 7H"] * 3).pile.verdict is Verdict.UNCLEAR


def test_two_looks_that_disagree_confirm_neither_card():
    assert sure(after("7C 7D 7H 2S", SEVENS)) == set(cards("7C 7D 7H"))


def test_a_guess_is_never_confirmed_however_often_it_is_made():
    assert after(*["9H"] * 20, chance=0.7) is None


def test_a_card_read_before_a_hand_came_is_confirmed_by_one_look_after():
    assert after("9H", "9H", HAND, "9H").sightings[0].until == 0.3
    assert not sure(after("9H", "9H", HAND, "9D")) & set(cards("9D"))


def test_a_card_that_the_last_look_missed_is_remembered_but_not_sure_to_be_there():
    last = {each.seen.card: each for each in after(SEVENS, SEVENS, "7C 7D 7H").sightings}
    missed, read = (last[card] for card in cards("7S 7H"))
    assert (missed.until, missed.sure_until, read.sure_until) == (0.2, 0.1, 0.2)


def test_what_a_hand_hides_at_a_cut_is_not_taken_for_the_cards_from_before():
    mixed = "5H 5S 2C 2D"
    assert after(mixed, mixed, mixed, CUT).pile.cards == ()
    tracked = after(mixed, mixed, mixed, CUT, *["5H 5S"] * 3)
    assert not tracked.mixed and tracked.confirmed == set(cards("5H 5S"))


def test_four_of_a_kind_from_before_a_cut_counts_again_only_once_one_of_it_is_read():
    assert after(SEVENS, SEVENS, HAND).together
    assert not after(SEVENS, SEVENS, CUT).together
    assert after(SEVENS, SEVENS, CUT, "7D 7H", "7D 7H").together


def test_with_no_cut_a_pile_that_was_whole_stays_so_whatever_is_laid_on_it():
    assert after(SEVENS, SEVENS, HAND, *[f"{SEVENS} 2C"] * 3).together


def test_a_card_that_a_search_has_missed_is_not_kept_once_it_is_read_in_another_place():
    table, faces = Table(), np.full(NOWHERE.shape, Surface.FACE, np.uint8)
    for at, x in enumerate([3, 3, 3, 8, 8]):
        found = Detections([index("9H", Pose(x, 4), 0.999)])
        view = table.see(
            Look(at / 10, NEAR, np.eye(3), faces, scaling(1 / CELL_PX), NOWHERE, ~NOWHERE, found)
        )
    assert [bool(tracked.pile.cards) for tracked in view.piles].count(True) == 1


@pytest.mark.parametrize(("stretch", "piles"), [(1.2, 1), (3, 0)])
def test_a_back_is_dropped_if_a_better_plane_gives_it_no_cards_shape(stretch, piles):
    table, backs = Table(), np.full(NOWHERE.shape, Surface.BACK, np.uint8)
    look = Look(0, NEAR, np.eye(3), backs, scaling(1 / CELL_PX), NOWHERE, NOWHERE)
    table.see(replace(look, found=Detections(backs=[Patch(np.array([5, 1, 5.7, 2]), 0.9)])))
    view = table.see(replace(look, at=0.1, refit=np.diag([1, stretch, 1])))
    assert sum(tracked.seen for tracked in view.piles) == piles


@pytest.mark.parametrize(("is_disturbed", "is_kept"), [(False, True), (True, False)])
def test_an_index_is_given_up_sooner_if_the_rest_of_its_card_has_changed(is_disturbed, is_kept):
    evidence, faces = Evidence(), np.full(NOWHERE.shape, Surface.FACE, np.uint8)
    look = Look(0, NEAR, np.eye(3), faces, scaling(1 / CELL_PX), NOWHERE, ~NOWHERE)
    nine = index("9H", Pose(5, 4), 0.999)
    rest = ~cells_round([NEAR.plane.to_picture(nine.middle)], (CELL_PX, CELL_PX))
    for _ in range(2):
        evidence.see(replace(look, found=Detections([nine])))
    for _ in range(3):
        evidence.see(replace(look, changed=rest & is_disturbed))
    assert bool(evidence.marks) == is_kept


def summed(*looks):
    """The chance of the nine of hearts, for the odds that each look gave to it and to others."""
    evidence, labels = Evidence(), np.full(NOWHERE.shape, Surface.FACE, np.uint8)
    for at, chances in enumerate(looks):
        odds = sum(index(name, Pose(5, 4), chance).odds for name, chance in chances.items())
        found = Detections([replace(index("9H", Pose(5, 4)), odds=odds)])
        evidence.see(
            Look(at, NEAR, np.eye(3), labels, scaling(1 / CELL_PX), NOWHERE, ~NOWHERE, found)
        )
    [mark] = evidence.marks
    return mark.find.odds[DECK.index(*cards("9H"))]


def test_doubts_that_change_from_look_to_look_cancel_and_one_that_stays_does_not():
    assert summed(*({"9H": 0.7, other: 0.3} for other in ("6H", "8H", "9D"))) > 0.98
    assert summed(*[{"9H": 0.7, "6H": 0.3}] * 9) == pytest.approx(0.7)


def test_one_sure_look_neither_outweighs_another_nor_makes_a_doubtful_one_fit_to_accuse():
    assert summed({"9H": 1}, {"9H": 1}, {"6H": 1}) == pytest.approx(0.5)
    assert summed({"9H": 0.5, "6H": 0.5}, {"9H": 1}) < BEYOND_DOUBT
