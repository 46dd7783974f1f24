import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.alphabets import ALPHABETS, alphabet_named, glyph_of
from companion.game.cards import DECK
from companion.vision.models.classes import PRINTS, READER_CLASSES
from companion.vision.models.detections import Corner
from companion.vision.reading.deck.letters import DeckLetters


def index(**chances):
    prints = np.zeros(len(PRINTS) + 1)
    for name, chance in chances.items():
        prints[READER_CLASSES.index(name.lstrip("_"))] = chance
    return Corner(np.zeros(2), np.ones(2), np.ones(2), 0.8, prints[:52], prints=prints)


def plain(text):
    return [index(**{name: 1.0}) for name in text.split()]


def name(letters, corner):
    [named] = letters.after([corner]).named([corner])
    return str(named.card) if named.confidence > 0.75 else None


@pytest.mark.parametrize("letters", [v for alphabet in ALPHABETS for v in alphabet.variants])
def test_a_whole_deck_settles_its_own_letters(letters):
    corners = plain(" ".join(glyph_of(card.rank, letters) + card.suit.value for card in DECK))
    settled = DeckLetters().after(corners)
    assert settled.letters == letters
    assert [corner.card for corner in settled.named(corners)] == list(DECK)


@pytest.mark.parametrize(("seen", "card"), [("", "JH"), ("RS", "JH"), ("HS", "QH"), ("BS", "QH")])
def test_a_v_is_a_jack_until_another_card_shows_the_deck_to_be_dutch(seen, card):
    assert name(DeckLetters().after(plain(seen)), index(VH=1)) == card


def test_the_players_word_settles_the_alphabet():
    assert name(DeckLetters(chosen=alphabet_named("dutch")), index(VH=1)) == "QH"


def test_where_there_is_no_b_a_blurred_one_is_an_eight_and_a_plain_one_is_unread():
    english = DeckLetters().after(plain("JS JH QD QC"))
    assert name(english, index(BH=0.5, _8H=0.5)) == "8H"
    assert name(english, index(BH=0.99, _8H=0.01)) is None
    assert name(DeckLetters().after(plain("BS DD")), index(BH=0.5, _8H=0.5)) is None


def test_one_misread_card_does_not_change_the_alphabet_however_often_it_is_read():
    letters = DeckLetters().after(plain("JS QD"))
    for _ in range(50):
        letters = letters.after(plain("BH"))
    assert letters.alphabet.name == "English"


def test_an_unknown_glyph_is_still_an_index():
    [named] = DeckLetters().named([index(unknown=1)])
    assert (named.confidence, named.index_chance) == (0, 1)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(PRINTS), min_size=1, max_size=20))
def test_two_glyphs_never_share_a_rank(prints):
    corners = plain(" ".join(prints))
    named = DeckLetters().after(corners).named(corners)
    pairs = {(p[:-1], c.card.rank) for p, c in zip(prints, named, strict=True) if c.confidence}
    assert len(pairs) == len({rank for _, rank in pairs})
