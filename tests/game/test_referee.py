"""Several calls, the house rules and the players' last word."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import InputError
from companion.game.calls import Via
from companion.game.cards import Card
from companion.game.house import HouseRules
from companion.game.piles import Verdict
from companion.game.rulings import Award, CorrectPile, NameCaller, Overrule
from tests.game.tables import TEAMS, THREE, Game, dealt, finished, hidden, with_first

DONE = finished()
ANN_WRONG = with_first(DONE, "AS AH AD KC")
ONLY_BOB = dealt()[:6] + DONE[6:]


def test_the_first_of_two_finished_players_wins():
    game = Game().call("Bob", 1.2).call("Ann", 1.0).show(DONE, 2)
    assert (game.decisions, game.winner) == (["upheld", "late"], "Ann")


def test_after_a_false_call_the_next_can_win():
    game = Game().call("Ann", 1).call("Bob", 1.1).show(ANN_WRONG, 2)
    assert (game.decisions, game.winner) == (["rejected", "upheld"], "Bob")


def test_later_calls_wait_behind_a_hidden_pile():
    game = Game().call("Ann", 1).call("Bob", 1.2).show([hidden(DONE[0]), *DONE[1:]], 4)
    assert game.decisions == ["waiting", "waiting"]
    assert (game.end().decisions, game.winner) == (["unclear", "unclear"], None)


def test_nobody_wins_while_an_earlier_call_could_still_be_noticed():
    game = Game(lag_s=1.5).show(DONE, 1.3).call("Bob", 1.2).show(DONE, 2.4)
    assert game.winner is None
    assert game.call("Ann", 1.0, via=Via.VOICE).show(DONE, 3).winner == "Ann"


def test_a_call_noticed_late_is_judged_from_when_it_began():
    game = Game().show(with_first(DONE, face_down=True), 2).show(DONE, 4).call("Ann", 1)
    assert game.decisions == ["rejected"]


def test_calls_nearer_than_the_inputs_can_tell_go_to_the_table():
    game = Game().call("Ann", 1, error_s=0.02).call("Bob", 1.03, error_s=0.02).show(DONE, 2)
    assert (game.decisions, game.winner) == (["too-close", "too-close"], None)
    game.referee.correct(Overrule(1, upheld=True))
    assert (game.decisions, game.winner) == (["late", "upheld"], "Bob")


def test_the_tables_latest_choice_of_winner_stands():
    game = Game().call("Ann", 1).call("Bob", 1).show(DONE, 2)
    game.referee.correct(Overrule(0, upheld=True))
    game.referee.correct(Overrule(1, upheld=True))
    assert (game.decisions, game.winner) == (["late", "upheld"], "Bob")


def test_a_false_call_at_the_same_moment_is_no_rival():
    game = Game().call("Bob", 1).call("Ann", 1).show(ANN_WRONG, 2)
    assert game.winner == "Bob"


def test_a_shout_and_a_press_are_one_call_from_the_earlier_start():
    game = Game(lag_s=1).call("Ann", 1.4).call("Bob", 1.2).call("Ann", 1.0, via=Via.VOICE)
    assert (game.show(DONE, 3).decisions, game.winner) == (["upheld", "late"], "Ann")


def test_either_partner_calls_for_the_team():
    game = Game(TEAMS).call("Di", 1).call("Cy", 1).show(ONLY_BOB, 2)
    assert (game.winner, game.referee.outcome.side.name) == ("Di", "Cy & Di")


def test_an_unknown_shout_is_offered_to_the_finished_side():
    game = Game().call(None, 1, via=Via.VOICE).show(ONLY_BOB, 2)
    [ruling] = game.referee.rulings
    assert (game.decisions, [side.name for side in ruling.candidates]) == (["who"], ["Bob"])
    game.referee.correct(NameCaller(0, "Bob"))
    assert game.winner == "Bob"


@pytest.mark.parametrize("pressed_at", [0.9, 1.3, 4.0])
def test_the_finished_sides_own_key_confirms_an_unknown_shout(pressed_at):
    game = Game().call(None, 1, via=Via.VOICE).call("Bob", pressed_at).show(ONLY_BOB, 5)
    assert game.winner == "Bob"


def test_an_unknown_shout_asks_who_when_several_have_finished():
    game = Game().call(None, 1, via=Via.VOICE).show(DONE, 2)
    assert len(game.referee.rulings[0].candidates) == 2
    assert (game.end().decisions, game.winner) == (["too-close"], None)


def test_an_unknown_shout_with_nobody_finished_costs_nobody_anything():
    game = Game(rules=HouseRules(false_call_loses=True)).call(None, 1).show(dealt(), 2)
    assert (game.decisions, game.referee.outcome) == (["rejected"], None)


def test_the_table_can_overrule_and_undo():
    game = Game().call("Ann", 1).call("Bob", 1.5).show(DONE, 2)
    game.referee.correct(Overrule(0, upheld=False))
    assert game.winner == "Bob"
    game.referee.undo()
    assert game.winner == "Ann"


@pytest.mark.parametrize(
    "fix", [Verdict.FOUR_OF_A_KIND, tuple(map(Card.parse, ["AS", "AH", "AD", "AC"]))]
)
def test_correcting_a_pile_or_a_card_rules_the_call_again(fix):
    game = Game().call("Ann", 1).show(ANN_WRONG, 2)
    game.referee.correct(CorrectPile(0, ANN_WRONG[0].id, fix))
    assert game.winner == "Ann"
    game.referee.undo()
    assert (game.decisions, game.winner) == (["rejected"], None)


def test_the_table_can_fail_a_pile_that_the_camera_passed():
    game = Game().call("Ann", 1).show(DONE, 1.1)
    game.referee.correct(CorrectPile(0, DONE[0].id, Verdict.MISMATCH))
    assert game.decisions == ["rejected"]


def test_the_table_can_give_the_game_to_anyone():
    game = Game().show(dealt(), 1)
    game.referee.correct(Award("Bob", 1.0))
    assert game.winner == "Bob"


def test_a_correction_of_nothing_is_refused():
    with pytest.raises(InputError, match="no such call"):
        Game().referee.correct(Overrule(0, upheld=True))
    with pytest.raises(InputError, match="nothing to undo"):
        Game().referee.undo()


def test_under_the_house_rule_a_false_call_loses():
    rules = HouseRules(false_call_loses=True)
    assert Game(rules=rules).call("Ann", 1).show(ANN_WRONG, 2).winner == "Bob"

    game = Game(THREE, rules).call("Ann", 1).show(dealt(THREE), 2).show(finished(THREE), 3)
    assert game.call("Ann", 2.5).winner is None
    assert game.call("Cy", 2.6).winner == "Cy"


@pytest.mark.parametrize(("piles", "winner"), [(ANN_WRONG, "Bob"), (DONE, None)])
def test_at_the_time_limit_the_most_finished_piles_win(piles, winner):
    game = Game().show(piles, 2)
    game.referee.call_time(1.9)
    assert game.referee.outcome.winner == winner


CALLS = st.lists(
    st.tuples(st.sampled_from(["Ann", "Bob"]), st.integers(0, 15).map(lambda t: t / 10)),
    max_size=4,
    unique_by=lambda call: call[1],
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(CALLS, st.sampled_from([DONE, ANN_WRONG, ONLY_BOB]))
def test_it_makes_no_difference_when_or_in_what_order_calls_are_noticed(calls, piles):
    prompt, tardy = Game(), Game().show(piles, 2.5)
    for call in calls:
        prompt.call(*call)
    for call in reversed(calls):
        tardy.call(*call)
    assert prompt.show(piles, 2.5).decisions == tardy.decisions
    assert prompt.winner == tardy.winner
    assert prompt.decisions.count("upheld") <= 1
