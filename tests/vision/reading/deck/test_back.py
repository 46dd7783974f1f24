from dataclasses import replace

import cv2
import numpy as np

from companion.vision.models.backs import appearance_of
from companion.vision.models.detections import Detections, Patch
from companion.vision.models.windows import Window
from companion.vision.reading.deck.back import DeckBack
from companion.vision.reading.deck.known_deck import KnownDeck

BLUE, RED = np.array([0.4, -0.3, 1.1, 0, 0, 0]), np.array([-0.1, 0.7, 1.1, 0, 0, 0])


def find(x, appearance, score=0.9):
    return Patch(np.array([x, 0, x + 1, 1.0]), score, appearance)


def test_a_deal_makes_a_faint_back_sure_and_a_sure_box_faint():
    back = DeckBack()
    for x in range(0, 12, 2):
        back.learn([find(x, BLUE), find(20, RED)])
    assert back.weighed(find(30, BLUE, 0.3)).score > 0.5
    assert back.weighed(find(20, RED)).score < 0.2


def test_a_whole_deal_of_faint_finds_is_learnt_and_a_few_are_not():
    deal, few = DeckBack(), DeckBack()
    deal.learn([find(x, BLUE, 0.3) for x in range(0, 24, 2)])
    few.learn([find(x, BLUE, 0.3) for x in range(0, 6, 2)])
    assert deal.weighed(find(0, BLUE, 0.3)).score > 0.5 > few.weighed(find(0, BLUE, 0.3)).score


def test_a_table_full_of_one_joker_is_a_deal():
    jokers = [*(find(x, BLUE) for x in range(0, 24, 2)), find(30, RED)]
    found = KnownDeck().learn_from(Detections(jokers=jokers))
    assert (len(found.backs), found.jokers) == (12, jokers[-1:])


def test_a_decks_own_three_jokers_are_not_its_back():
    found = KnownDeck().learn_from(Detections(jokers=[find(x, BLUE, 0.99) for x in (0, 2, 4)]))
    assert (found.backs, len(found.jokers)) == ([], 3)


def test_two_piles_with_one_back_put_a_box_in_doubt():
    back = DeckBack()
    back.learn([find(0, BLUE), find(2, BLUE), find(4, RED)])
    assert back.weighed(find(4, RED)).score < 0.2


def test_one_box_seen_again_and_again_is_not_learnt_as_the_back():
    back = DeckBack()
    for _ in range(30):
        back.learn([find(0, RED)])
    assert back.weighed(find(4, BLUE)).score == 0.9


def test_a_deal_outnumbers_a_set_of_coasters():
    back = DeckBack()
    back.learn([find(x, RED) for x in range(-8, 0, 2)])
    back.learn([find(x, BLUE) for x in range(0, 24, 2)])
    assert back.weighed(find(0, BLUE)).score > 0.9 > 0.2 > back.weighed(find(-2, RED)).score


def test_a_design_that_shows_more_often_than_a_deck_could_is_the_cloth():
    deck, squares = KnownDeck(), [find(x, RED) for x in range(40, 100, 2)]
    deal = [find(x, BLUE) for x in range(0, 24, 2)]
    assert len(deck.learn_from(Detections(backs=squares + deal)).backs) == 12
    assert deck.learn_from(Detections(backs=squares[:3])).backs == []


PIPS, PAPER = np.array([0, 0.1, 1.3, 0.3, 0.3, 0.3]), np.array([0, 0, 1.4, 0.1, 0.1, 0.1])


def test_a_bold_picture_that_lies_twelve_times_is_the_back_from_then_on():
    deck, middle = KnownDeck(), [find(x, PAPER) for x in range(30, 38, 2)]
    found = deck.learn_from(Detections(faces=[find(x, PIPS) for x in range(0, 24, 2)] + middle))
    assert (len(found.backs), found.faces) == (12, middle)
    assert len(deck.learn_from(Detections(faces=[find(0, PIPS)])).backs) == 1


def test_a_table_of_faces_that_are_too_far_to_read_is_no_deal():
    faces = [find(x, PAPER) for x in range(0, 24, 2)]
    assert KnownDeck().learn_from(Detections(faces=faces)).faces == faces


def test_what_was_put_on_the_table_outweighs_what_is_printed_on_it():
    back = DeckBack()
    back.learn([find(x, RED, 0.6) for x in range(40, 68, 2)])
    back.learn([replace(find(x, BLUE, 0.6), was_put=True) for x in range(0, 12, 2)])
    assert back.weighed(find(0, BLUE, 0.6)).score > 0.9 > 0.2 > back.weighed(find(40, RED)).score


def table_of(*pictures):
    """Each lies one card length further on, at 60 pixels to a card length."""
    picture = np.hstack(pictures).astype(np.uint8)
    return Window(picture, picture.shape[1::-1], np.diag([60.0, 60.0, 1.0]))


def test_a_back_under_a_sheen_is_known_by_its_pattern_and_another_thing_is_not():
    rng = np.random.default_rng(0)
    design, other = (cv2.resize(rng.uniform(0, 150, (10, 10, 3)), (60, 60)) for _ in range(2))
    table = table_of(design, design, np.rot90(design) * 0.5 + 120, other)
    back = DeckBack()
    back.learn([find(0, BLUE), find(1, BLUE)], table=table)
    assert back.weighed(find(2, RED), table).score > 0.9
    assert back.weighed(find(3, RED), table).score < 0.2


def test_a_plain_sleeve_is_known_under_a_sheen_and_another_colour_is_not():
    def sleeve(x, colour):
        picture = Window.on(np.full((60, 60, 3), colour, np.uint8))
        return find(x, appearance_of(picture, np.array([0, 0, 60, 60])))

    back = DeckBack()
    back.learn([sleeve(x, (150, 40, 30)) for x in range(0, 20, 2)])
    assert back.weighed(sleeve(30, (215, 105, 95))).score > 0.9
    assert back.weighed(sleeve(30, (95, 105, 215))).score < 0.2


def test_a_design_that_was_dealt_stays_the_decks_until_another_is_dealt():
    def deal(colours):
        return [replace(find(x, colours, 0.5), was_put=True) for x in range(0, 24, 2)]

    back = DeckBack()
    back.learn(deal(BLUE))
    back.learn([find(x, RED) for x in range(0, 28, 2)])
    assert back.weighed(find(0, BLUE)).score > 0.9 > 0.2 > back.weighed(find(0, RED)).score
    back.learn(deal(RED))
    assert back.weighed(find(0, RED)).score > 0.9 > 0.2 > back.weighed(find(0, BLUE)).score


def test_what_lay_there_before_the_deal_gains_nothing_by_looking_like_the_back():
    back, coaster = DeckBack(), find(30, BLUE, 0.3)
    back.learn([replace(find(x, BLUE), was_put=True) for x in range(0, 24, 2)])
    assert back.weighed(coaster).score > 0.9
    assert back.weighed(replace(coaster, was_there=True)).score < 0.4
    assert back.weighed(replace(find(32, BLUE), was_there=True)).score > 0.8
