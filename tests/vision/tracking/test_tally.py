"""What looks add up to, with no model."""

from companion.game.piles import Pile, SeenCard, Verdict
from companion.vision.reading.piles import FoundPile
from companion.vision.tracking.tally import Tally
from tests.scenes import cards

SEVENS = "7C 7D 7H 7S"


def look(text, confidence=0.999):
    seen = tuple(SeenCard(card, (0, 0), 20, confidence) for card in cards(text))
    return FoundPile(Pile((0, 0), (), seen), [], 100)


def tally_of(first, *others):
    tally = Tally(first)
    for each in others:
        tally.add(each)
    return tally


def test_one_look_confirms_nothing():
    assert not tally_of(look(SEVENS)).confirmed


def test_a_look_that_misses_a_card_does_not_undo_those_that_read_it():
    tally = tally_of(look(SEVENS), look("7C 7D 7H"), look(SEVENS), look("7C 7D 7H"))
    assert (tally.found.pile.verdict, tally.agreeing) == (Verdict.FOUR_OF_A_KIND, 2)
    assert tally.confirmed == frozenset(cards(SEVENS))


def test_a_card_that_one_look_misread_is_never_confirmed_and_is_outvoted():
    tally = tally_of(look("7C 7D 7H 2S"), look("7C 7D 7H"))
    assert tally.confirmed == frozenset(cards("7C 7D 7H"))
    tally.add(look("7C 7D 7H"))
    assert tally.found.pile.verdict is Verdict.UNCLEAR


def test_a_doubtful_card_needs_more_looks_and_a_guess_is_never_confirmed():
    assert not tally_of(*[look("9H", 0.95)] * 2).confirmed
    assert tally_of(*[look("9H", 0.96)] * 4).confirmed
    assert not tally_of(*[look("9H", 0.8)] * 20).confirmed


def test_a_card_read_before_a_hand_came_is_confirmed_by_one_look_after():
    before = tally_of(look("9H"), look("9H"))
    assert Tally(look("9H"), [before]).confirmed
    assert not Tally(look("9D"), [before]).confirmed
