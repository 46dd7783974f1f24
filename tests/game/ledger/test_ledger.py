"""What keeps a rank proven, and what stops it."""

from dataclasses import replace

import pytest

from companion.game.cards import Rank
from companion.game.facts import FourOfAKind
from companion.game.ledger.trails import Elsewhere
from companion.game.table import Lies
from tests.game import tables
from tests.game.tables import PLACES, dealt, finished, hidden, middle_row, pile
from tests.game.watching import WatchedGame as Game

FIRST, SECOND = PLACES[2][:2]
BESIDE, BOBS_SIDE = (350, 700), (350, 380)
SEVENS = pile(FIRST, "7S 7H 7D 7C")
REST = dealt()[2:]


def proven_after(*tables, middle=None):
    game = Game().show([SEVENS, *REST], 1)
    for seconds, piles in enumerate(tables, 2):
        game.show([*piles, *REST], seconds, middle=middle)
    return [game.tally.proven(side) for side in (0, 1)]


@pytest.mark.parametrize(
    "tables",
    [
        pytest.param([[pile(FIRST, "7S")]], id="squared"),
        pytest.param([[hidden(SEVENS)]], id="covered"),
        pytest.param([[], [pile(BESIDE, "7H")]], id="slid"),
        pytest.param([[], [pile(BOBS_SIDE, "7H")]], id="slid to a rival"),
        pytest.param([[pile(FIRST, "8S")]], id="under another"),
        pytest.param([[pile(FIRST, "7S 7H 7D QC")]], id="touched by a stray"),
        pytest.param([[pile(FIRST, "7S 7H"), pile((300, 900), "7D 7C")]], id="loosely spread"),
        pytest.param([[pile(FIRST, "7S"), pile(BOBS_SIDE, "7H", looks=1)]], id="one misreading"),
    ],
)
def test_a_rank_stays_proven(tables):
    assert proven_after(*tables) == [1, 0]


@pytest.mark.parametrize(
    "tables",
    [
        pytest.param([[pile(FIRST, "7S"), pile(BOBS_SIDE, "7H")]], id="a card elsewhere"),
        pytest.param([[pile(FIRST, "7S"), pile((1500, 720), "7H")]], id="taken apart"),
        pytest.param([[], [pile(BOBS_SIDE, "7H 2S 9D")]], id="in a rival's hand"),
        pytest.param([[pile(FIRST, face_down=True, since=2)]], id="turned down"),
    ],
)
def test_a_rank_stops_being_proven(tables):
    assert proven_after(*tables) == [0, 0]


def test_a_rank_stops_being_proven_when_one_of_it_is_in_the_middle():
    middle = [*middle_row()[:3], pile((1170, 540), "7H")]
    assert proven_after([hidden(SEVENS)], middle=middle) == [0, 0]


def test_a_squared_pile_counts_as_finished_once_it_has_lain_and_a_handful_never_does():
    piles = [pile(FIRST, "7S", since=1, not_up_at=0.9), pile(SECOND, "8S 8H 2D", since=1), *REST]
    game = Game().show(REST, 1).show(piles, 1.5)
    assert game.tally.finished(0) == 0
    assert (game.show(piles, 3).tally.finished(0), game.tally.proven(0)) == (1, 0)


def test_a_pile_keeps_its_id_when_it_is_lifted_and_put_back_and_no_id_is_used_twice():
    game = Game().show([pile(FIRST, "7S 7H 7D 7C", id=1), pile(SECOND, "8S 2H 3H", id=2)], 1)
    sevens, mixed = (known.id for known in game.tally.of(0))
    game.show([], 2).show([pile(FIRST, "7S", id=2), pile(SECOND, "9S", id=1)], 3)
    assert [known.id == sevens for known in game.tally.of(0)] == [True, False]
    assert mixed not in {known.id for known in game.tally.piles}


def test_a_pile_may_have_come_off_a_squared_one_only_if_that_has_just_changed():
    first, second, *rest = finished()
    under, late = pile(second.pile.centre, "2S"), replace(first, since=6, not_up_at=5.9, down_by=6)
    for now, decision in ((under, "rejected"), (replace(under, changed_at=5.5), "waiting")):
        game = tables.Game().call("Ann", 3).show([under, *rest], 6)
        assert game.show([late, now, *rest], 8).decisions == [decision]


@pytest.mark.parametrize(("called_at", "decision"), [(1.5, "upheld"), (3, "waiting")])
def test_one_card_counts_as_its_pile_only_until_the_four_are_in_a_hand(called_at, decision):
    rest = finished()[1:]
    top, fan = pile(FIRST, "AS"), pile(BESIDE, "AS AH AD AC", id=1, since=2)
    gone = replace(top, lies=Lies.AWAY, seen_at=1.9)
    game = tables.Game().call("Ann", called_at).show([top, *rest], 2)
    assert game.show(rest, 6, held=[fan], gone=(gone,)).decisions == [decision]


def test_one_back_accuses_nobody_while_a_hand_could_be_hiding_the_last_pile():
    table = [pile(BESIDE, face_down=True), *finished()[1:]]
    assert tables.Game().call("Ann", 1).show(table, 4).decisions == ["rejected"]
    game = tables.Game().call("Ann", 1).show(table, 4, covered=tables.hand(FIRST))
    assert game.decisions == ["waiting"]


def test_a_card_that_strays_after_its_four_were_held_up_accuses_nobody():
    table = [pile(FIRST, "AS"), pile(SECOND, "2S"), *finished()[2:]]
    fan, stray = pile(BESIDE, "AS AH AD AC", id=1, since=3), pile((960, 560), "AD", since=5)
    game = tables.Game().call("Ann", 1).show(table, 3).show(table, 4, held=[fan])
    lowered = tables.still_there(fan, 3.9)
    game.show([*table, stray], 7, gone=(replace(lowered, lies=Lies.AWAY, laid=False),))
    assert game.decisions == ["waiting"]


def test_a_card_that_was_last_seen_at_the_edge_is_no_pile_once_it_has_been_laid_in_one():
    stale = replace(hidden(pile(BESIDE, "2S")), seen_at=0.5)
    twos, wrong = pile(SECOND, "2S 2H 2D 2C", since=1), pile(FIRST, "AS AH AD KC")
    table = [stale, wrong, twos, *finished()[2:]]
    game = tables.Game().no_frames(1).call("Ann", 2).show(table, 4)
    assert (game.decisions, game.tally.finished(0)) == (["rejected"], 5)


def test_the_top_card_of_a_stack_is_not_a_card_out_of_place():
    rest, aces = finished()[2:], pile(FIRST, "AS")
    lifted = replace(aces, lies=Lies.AWAY, seen_at=1.4)
    stack = replace(pile(SECOND, "2S 2H AS", since=1.5), mixed=False, rank=Rank.TWO)
    game = tables.Game().call("Ann", 1).show([aces, *rest], 1.5)
    game.show([stack, *rest], 4, gone=(lifted,))
    under = replace(tables.still_there(stack, 3.9), lies=Lies.HIDDEN)
    game.show([under, *rest], 5, gone=(lifted,), held=[pile(BESIDE, "AS AH AD AC", id=1, since=4)])
    [aces_since] = (
        fact.since
        for fact in game.tally.facts
        if isinstance(fact, FourOfAKind) and fact.rank is Rank.ACE
    )
    assert aces_since == 0


def test_a_pile_that_showed_under_a_rivals_hand_a_moment_before_is_his():
    rest = finished()[1:8]
    his = replace(pile(BOBS_SIDE, "AS AH"), laid=False)
    gone = replace(tables.still_there(his, 0.9), lies=Lies.AWAY)
    game = tables.Game().show([his, *rest], 1).call("Ann", 2)
    game.show([pile(FIRST, "AS AH AD AC", since=1.5), *rest], 6, gone=(gone,))
    assert game.decisions == ["unclear"]


@pytest.mark.parametrize(("top_card", "is_upheld"), [("AS", True), ("", False)])
def test_a_pile_at_a_rivals_side_is_hers_only_if_it_was_read_at_her_own(top_card, is_upheld):
    rest, hers = finished()[1:8], pile(FIRST, top_card)
    gone = replace(tables.still_there(hers, 1.9), lies=Lies.AWAY)
    aces = replace(pile(BOBS_SIDE, "AS AH AD AC", since=2.5), came_from=hers.id)
    game = tables.Game().show([hers, *rest], 2).call("Ann", 2).show(rest, 2.5, gone=(gone,))
    assert (game.show([aces, *rest], 6, gone=(gone,)).winner == "Ann") == is_upheld


@pytest.mark.parametrize(("beside", "is_with_it"), [("AH", True), ("AH 2C", False)])
def test_a_card_that_touches_a_pile_is_part_of_it_only_among_its_own_rank(beside, is_with_it):
    aces = tables.still_there(pile(FIRST, "AS AH AD"), 2)
    other = tables.still_there(pile((FIRST[0] + 150, FIRST[1]), beside), 2)
    seen = Elsewhere(other.sightings[0], other, None)
    assert seen.lay_apart_from([aces], Rank.ACE) != is_with_it
