import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.cards import DECK, Card
from companion.game.piles import Doubt, Pile, SeenCard, Verdict


def pile_of(cards, **facts):
    return Pile((0, 0), (), tuple(SeenCard(card, (0, 0), 30, 1.0) for card in cards), **facts)


def parsed(text):
    return [Card.parse(code) for code in text.split()]


@settings(derandomize=True, max_examples=500)
@given(
    st.lists(st.sampled_from(DECK[:6]), max_size=6),
    st.none() | st.sampled_from(Doubt),
    st.integers(0, 1),
)
def test_a_pile_passes_only_with_four_cards_of_one_rank_and_nothing_else(cards, doubt, jokers):
    passes = pile_of(cards, doubt=doubt, jokers=jokers).verdict is Verdict.FOUR_OF_A_KIND
    assert passes == (set(cards) == set(DECK[:4]) and doubt is None and not jokers)


def test_a_squared_pile_is_never_guessed():
    pile = pile_of(parsed("7S"))
    assert (pile.verdict, pile.advice) == (Verdict.UNCLEAR, "fan this pile")


def test_two_ranks_prove_a_mismatch_whatever_else_is_unread():
    pile = pile_of(parsed("6S 9H 6D"), doubt=Doubt.UNREAD)
    assert pile.verdict is Verdict.MISMATCH
    assert [str(seen.card) for seen in pile.odd_cards] == ["9H"]


def test_cards_that_may_belong_to_two_piles_prove_nothing():
    assert pile_of(parsed("6S 9H 6D"), doubt=Doubt.CROWDED).verdict is Verdict.UNCLEAR


def test_cards_are_read_as_people_type_them():
    assert [Card.parse(f" {card} ".lower()) for card in DECK] == list(DECK)
    with pytest.raises(ValueError, match="not a card"):
        Card.parse("11X")
