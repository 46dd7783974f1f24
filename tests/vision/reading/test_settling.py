import numpy as np

from companion.game.cards import DECK, Card
from companion.simulation.scenes.layouts import Pose
from companion.vision.models.detections import Corner, Detections
from companion.vision.reading.settling import settle


def corner(chances, x=0.0, far_end=False, y=0.0):
    """The index of a card whose centre is x card lengths along the table."""
    pose = Pose(x, y, np.pi * far_end)
    top, bottom, centre = pose.place(np.array([(-0.29, -0.46), (-0.29, -0.25), (0, 0)])) * 170
    odds = np.zeros(len(DECK))
    for code, chance in chances.items():
        odds[DECK.index(Card.parse(code))] = chance
    return Corner(top, bottom, centre, 0.8, odds)


def names(*corners):
    return sorted(str(lying.card) for lying in settle(list(corners)))


def test_two_corners_of_one_card_are_one_card():
    assert names(corner({"7S": 1}), corner({"7S": 1}, far_end=True)) == ["7S"]


def test_one_card_read_surely_in_two_places_is_a_double():
    assert names(corner({"7S": 1}), corner({"7S": 1}, x=3)) == ["7S", "7S"]


def test_the_two_ends_of_a_long_card_are_not_a_double():
    assert names(corner({"7S": 1}), corner({"7S": 1}, far_end=True, y=0.8)) == ["7S"]


def test_a_fans_next_card_is_not_taken_for_the_top_cards_other_end():
    top = corner({"5S": 1}, far_end=True), corner({"5S": 0.9})
    assert names(*top, corner({"5H": 0.95}, x=-0.16)) == ["5H", "5S"]


def test_a_clipped_pip_takes_no_corner_from_the_card_beside_it():
    ends = corner({"2C": 1}), corner({"2C": 1}, x=0.15, far_end=True)
    clipped = corner({"2S": 0.86}, x=-0.1, far_end=True)
    [clubs] = [c for c in settle([*ends, clipped]) if str(c.card) == "2C"]
    assert len(clubs.corners) == 2


def test_a_card_that_lies_elsewhere_settles_a_doubtful_one():
    assert names(corner({"7S": 1}), corner({"7S": 0.55, "7C": 0.45}, x=3)) == ["7C", "7S"]


def test_a_doubtful_corner_of_a_known_card_does_not_become_another_card():
    assert names(corner({"AS": 1}), corner({"AC": 0.8, "AS": 0.2}, far_end=True)) == ["AS"]


def test_a_half_hidden_pip_does_not_outvote_its_cards_other_end_when_that_suit_lies_elsewhere():
    ends = corner({"10S": 1}), corner({"10C": 0.9, "10S": 0.1}, far_end=True)
    assert names(*ends, corner({"10S": 1}, x=0.4, far_end=True)) == ["10C", "10S"]


def test_two_sure_ends_that_disagree_on_the_rank_accuse_nobody():
    assert names(corner({"QC": 1}), corner({"4C": 1}, far_end=True)) == ["None", "None"]


def test_two_doubtful_ends_that_agree_name_their_card():
    ends = [corner({"8D": 0.7, "3D": 0.1}, far_end=far_end) for far_end in (False, True)]
    assert (names(ends[0]), names(*ends)) == (["None"], ["8D"])


def test_doubt_leaves_a_card_unread_even_beside_three_of_one_rank():
    sixes = [corner({f"6{suit}": 1}, x=0.16 * n) for n, suit in enumerate("SHD")]
    assert names(*sixes, corner({"6C": 0.55, "9C": 0.45}, x=0.48)) == ["6D", "6H", "6S", "None"]


def test_a_sure_look_that_contradicts_earlier_ones_puts_the_card_in_doubt():
    earlier = [corner({"8H": 1})]
    for _ in range(9):
        earlier = Detections([corner({"8H": 1})]).pooled_with(earlier).corners
    assert names(*Detections([corner({"3H": 1})]).pooled_with(earlier).corners) == ["None"]
