from dataclasses import replace

import numpy as np
import pytest

from companion.game.piles import Pile
from companion.game.table import Lies
from companion.vision.models.windows import corners_of
from companion.vision.tracking.linking import link
from companion.vision.tracking.places import Landing
from companion.vision.tracking.sorting import MarkedPile
from companion.vision.tracking.stays import Stay
from tests.game.tables import pile
from tests.game.watching import NEAR


def stay(x, since, landing, cards=""):
    outline = np.add(corners_of((0, 0, 0.7, 1)), (x, 0))
    made = Stay(Pile((x, 0), ()), NEAR.plane, outline, since, landing, laid=True)
    made.read_as(MarkedPile(made.pile, NEAR.plane, outline, [], {}))
    made.sightings = {each.seen.card: each for each in pile((x, 0), cards).sightings}
    return made


@pytest.mark.parametrize(
    ("landing", "may_have_slid"),
    [
        (Landing(5.5, 5.6), True),
        (Landing(None, 5.6), True),
        (Landing(None, 0), False),
        (Landing(0.5, 0.6), False),
    ],
)
def test_a_pile_may_be_one_that_has_just_left_a_far_place_unless_it_lay_here_before(
    landing, may_have_slid
):
    old = replace(stay(0, 0, Landing(None, 0)), lies=Lies.AWAY, reading=None)
    old.seen_at = 5
    new = stay(4, 6, landing)
    link([old, new], lambda _: True)
    assert (new.came_from is old) == may_have_slid


def test_a_pile_that_slid_behind_an_arm_is_followed_however_late_it_is_found():
    old, new = gone(stay(0, 0, Landing(None, 0)), 5), stay(4, 12, Landing(None, 5.6))
    link([old, new], lambda _: True)
    assert new.came_from is old


@pytest.mark.parametrize(
    ("x", "cards", "is_replaced"), [(0, "5D", True), (0, "", False), (2, "5D", False)]
)
def test_an_unread_card_gives_way_to_one_that_is_read_at_its_place(x, cards, is_replaced):
    old, new = stay(0, 0, Landing(None, 0)), stay(x, 6, Landing(None, 6), cards)
    assert old.has_given_way_to(new) == is_replaced


def test_a_card_does_not_give_way_to_a_neighbour_that_had_long_lain_against_it():
    old, neighbour = gone(stay(0, 0, Landing(None, 0)), 9), stay(0.2, 6, Landing(None, 6), "5D")
    assert not old.has_given_way_to(neighbour)


def test_a_pile_that_was_only_lost_from_sight_has_not_crossed_the_table():
    old, new = gone(stay(0, 0, Landing(None, 0)), 5), stay(4, 6, Landing(5.5, 5.6))
    old.is_only_lost = True
    link([old, new], lambda _: True)
    assert new.came_from is None


def gone(made, seen_at):
    made.lies, made.reading, made.seen_at = Lies.AWAY, None, seen_at
    made.sightings = {card: replace(s, until=seen_at) for card, s in made.sightings.items()}
    return made


@pytest.mark.parametrize(("taken_at", "is_by_way_of_it"), [(1, True), (4, False)])
def test_a_card_came_by_way_of_a_pile_that_has_just_gone_if_it_was_taken_before_that_was_laid(
    taken_at, is_by_way_of_it
):
    card = gone(stay(2, 0, Landing(None, 0), "7H"), taken_at)
    unread, new = gone(stay(0, 2, Landing(1.9, 2)), 5), stay(4, 6, Landing(5.5, 5.6), "7H")
    link([card, unread, new], lambda _: True)
    assert new.came_from is (unread if is_by_way_of_it else card)


def test_of_two_far_piles_a_new_one_is_the_last_to_have_gone():
    nearer, later = (gone(stay(x, 0, Landing(None, 0)), at) for x, at in ((2, 3.5), (0, 4)))
    new = stay(4, 6, Landing(5.5, 5.6))
    link([nearer, later, new], lambda _: True)
    assert new.came_from is later


@pytest.mark.parametrize(("seen_at", "is_linked_anew"), [(6.5, True), (8, False)])
def test_a_link_by_one_card_gives_way_to_a_better_one_only_while_the_pile_is_new(
    seen_at, is_linked_anew
):
    stray = gone(stay(0, 0, Landing(None, 0), "7C"), 5)
    fan = gone(stay(2, 0, Landing(None, 0), "7D 7H"), 5)
    new = stay(4, 6, Landing(5.5, 5.6), "7C 7D 7H")
    new.came_from, new.seen_at = stray, seen_at
    link([stray, fan, new], lambda _: True)
    assert new.came_from is (fan if is_linked_anew else stray)


@pytest.mark.parametrize(
    ("x", "cards", "bare_at", "down_by"),
    [(0, "4S 4H", 1, 2), (20, "4S 4H", 1, 5), (0, "4S", 1, 5), (0, "4S 4H", 4, 5)],
    ids=["as they were", "moved", "one card", "taken up between"],
)
def test_cards_that_are_read_again_on_the_very_spot_have_lain_there_since(
    x, cards, bare_at, down_by
):
    earlier, again = stay(0, 1.5, Landing(1, 1.5), cards), stay(x, 6, Landing(bare_at, 5), cards)
    earlier.sightings = {card: replace(each, until=2) for card, each in earlier.sightings.items()}
    again.notice_resting(earlier)
    assert again.landing.down_by == down_by
