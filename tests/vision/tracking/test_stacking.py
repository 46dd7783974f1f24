from dataclasses import replace

import pytest

from companion.game.cards import Rank
from companion.game.table import LIFTED_S, Lies
from companion.vision.tracking.places import Landing
from companion.vision.tracking.stacking import follow_stacks
from tests.game.tables import pile
from tests.vision.tracking.test_linking import gone, stay


def stack(shown_at):
    """Squared jacks leave their place at 5 s, and the top one later shows on the fives."""
    jacks = gone(stay(0, 0, Landing(None, 0), "JD"), 5)
    fives = stay(3, 0, Landing(None, 0), "5C JD")
    jacks.content, fives.content, fives.pile = Rank.JACK, Rank.FIVE, pile((3, 0), "5C JD").pile
    fives.sightings = {card: replace(s, since=shown_at) for card, s in fives.sightings.items()}
    return jacks, fives


def test_a_pile_is_stacked_for_as_long_as_its_card_shows_on_another():
    stays = jacks, fives = stack(6)
    for at in (6, 60):
        follow_stacks(stays, stays, at)
    assert (jacks.lies, jacks.seen_at, jacks.pile.centre) == (Lies.STACKED, 60, fives.pile.centre)
    fives.pile = pile((3, 0), "5C").pile
    follow_stacks(stays, stays, 61)
    assert (jacks.lies, jacks.seen_at) == (Lies.AWAY, 60)


@pytest.mark.parametrize("shown_at", [4, 6 + LIFTED_S])
def test_a_card_that_was_there_before_or_comes_long_after_is_not_that_pile(shown_at):
    stays = jacks, _ = stack(shown_at)
    follow_stacks(stays, stays, 30)
    assert (jacks.lies, jacks.seen_at) == (Lies.AWAY, 5)
