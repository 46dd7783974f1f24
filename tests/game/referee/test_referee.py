"""Several calls, the house rules and the players' last word."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import InputError
from companion.game.calls import Via
from companion.game.cards import Card
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.game.log import TimeUp, Undo
from companion.game.piles import Verdict
from companion.game.referee.rulings import (
    Award,
    CameFirst,
    CorrectPile,
    EndOnPiles,
    NameCaller,
    Overrule,
    Query,
)
from tests.game.tables import PLACES, TEAMS, THREE, Game, dealt, finished, hand, with_first

DONE = finished()
ANN_WRONG = with_first(DONE, "AS AH AD KC")
ONLY_BOB = dealt()[:6] + DONE[6:]
ANN_SQUARED = with_first(DONE, "AS")


def first_pile(game):
    return game.finding.piles[0].id


def test_the_first_of_two_finished_players_wins():
    game = Game().call("Bob", 1.2).call("Ann", 1.0).show(DONE, 2)
    assert (game.decisions, game.winner) == (["upheld", "late"], "Ann")


def test_after_a_false_call_the_next_can_win():
    game = Game().call("Ann", 1).call("Bob", 1.1).show(ANN_WRONG, 2)
    assert (game.decisions, game.winner) == (["rejected", "upheld"], "Bob")


def test_later_calls_wait_behind_an_unproven_pile():
    game = Game().call("Ann", 1).call("Bob", 1.2).show(ANN_SQUARED, 4)
    assert game.decisions == ["waiting", "waiting"]
    assert (game.end().decisions, game.winner) == (["unclear", "unclear"], None)


def test_nobody_wins_while_an_earlier_call_could_still_be_noticed():
    game = Game(lag_s=1.5).show(DONE, 1.3).call("Bob", 1.2).show(DONE, 2.4)
    assert game.winner is None
    assert game.call("Ann", 1.0, via=Via.VOICE).show(DONE, 3).winner == "Ann"


def test_a_call_noticed_late_is_judged_from_when_it_began():
    game = Game().show(with_first(DONE, face_down=True), 2.5).show(DONE, 4).call("Ann", 1)
    assert game.decisions == ["rejected"]


def test_calls_nearer_than_the_inputs_can_tell_go_to_the_table():
    game = Game().call("Ann", 1, error_s=0.02).call("Bob", 1.03, error_s=0.02).show(DONE, 2)
    assert (game.decisions, game.winner) == (["too-close", "too-close"], None)
    game.take(Overrule(1, upheld=True))
    assert (game.decisions, game.winner) == (["late", "upheld"], "Bob")


def test_the_tables_latest_choice_of_winner_stands():
    game = Game().call("Ann", 1).call("Bob", 1).show(DONE, 2)
    game.take(Overrule(0, upheld=True))
    game.take(Overrule(1, upheld=True))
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


def test_an_unknown_shout_wins_for_the_only_finished_side_until_the_table_doubts_it():
    game = Game().call(None, 1, via=Via.VOICE).show(ONLY_BOB, 1.2)
    assert game.winner == "Bob"
    [ruling] = game.take(Query(0)).referee.rulings
    assert (game.decisions, [side.name for side in ruling.candidates]) == (["who"], ["Bob"])
    assert game.take(NameCaller(0, "Ann")).show(ONLY_BOB, 3).decisions == ["rejected"]
    assert {checked.verdict for checked in game.finding.piles} == {Verdict.FACE_DOWN}


def test_an_unknown_shout_waits_for_a_rival_whose_last_pile_may_be_landing():
    game = Game().call(None, 1, via=Via.VOICE).show(DONE[1:], 1.3)
    assert game.winner is None
    assert game.show(with_first(DONE, "AS AH AD AC", not_up_at=1.2), 2).decisions == ["who"]


def test_a_cheats_unknown_shout_does_not_win_for_a_pile_that_lands_a_second_later():
    game = Game().call(None, 1, via=Via.VOICE).show(ANN_WRONG[:-1], 2.1)
    landed = replace(DONE[-1], since=2.1, not_up_at=2.0, down_by=2.1)
    assert game.show([*ANN_WRONG[:-1], landed], 4).decisions == ["rejected"]


def test_a_stray_shout_wins_nothing_for_a_pile_uncovered_long_after():
    game = Game().call(None, 1, via=Via.VOICE).show(DONE[1:-1], 9, covered=hand(PLACES[2][0]))
    assert game.show(DONE[:-1], 10).decisions == ["rejected"]


@pytest.mark.parametrize("pressed_at", [0.9, 1.3])
def test_a_key_pressed_with_an_unknown_shout_names_the_caller(pressed_at):
    game = Game(TEAMS).call(None, 1, via=Via.VOICE).call("Di", pressed_at).show(ONLY_BOB, 5)
    assert game.winner == "Di"


def test_a_faint_call_never_counts_against_anyone():
    rules = HouseRules(false_call_loses=True)
    game = Game(rules=rules).call("Ann", 1, via=Via.VOICE, faint=True).show(ONLY_BOB, 4)
    assert (game.decisions, game.referee.outcome) == ([], None)


@pytest.mark.parametrize("first", ["Bob", None])
@pytest.mark.parametrize("repeat", [{}, {"via": Via.VOICE}, {"via": Via.VOICE, "faint": True}])
def test_a_faint_shout_wins_only_once_it_is_repeated_and_then_from_its_own_start(first, repeat):
    game = Game().call(first, 1, via=Via.VOICE, faint=True).show(ONLY_BOB, 5)
    assert game.winner is None
    assert game.referee.rulings[0].reason == "Bob, was that you? Say it again."
    game.call("Bob", 5, **repeat).show(ONLY_BOB, 6)
    assert (game.decisions, game.winner, game.referee.outcome.at) == (["upheld"], "Bob", 1)


def faint_then_bob():
    return Game().call("Ann", 1, via=Via.VOICE, faint=True).call("Bob", 1.5).show(DONE, 4)


def test_a_rival_waits_for_the_repeat_of_a_faint_shout_and_wins_if_none_comes():
    assert faint_then_bob().call("Ann", 5, via=Via.VOICE).show(DONE, 6).winner == "Ann"
    game = faint_then_bob().show(DONE, 10.9)
    assert game.winner is None
    assert (game.show(DONE, 11.2).decisions, game.winner) == (["upheld"], "Bob")


@pytest.mark.parametrize(("player", "at"), [("Ann", 2.5), ("Ann", 11.5), (None, 4), ("Bob", 4)])
def test_no_repeat_comes_before_the_question_or_too_late_or_from_another_voice(player, at):
    assert faint_then_bob().call(player, at, via=Via.VOICE).show(DONE, 13).winner == "Bob"


@pytest.mark.parametrize(
    ("word", "winner"), [(NameCaller(0, "Ann"), "Ann"), (Overrule(0, False), "Bob")]
)
def test_two_faint_shouts_against_a_rivals_call_go_to_the_table(word, winner):
    game = faint_then_bob().call("Ann", 4, via=Via.VOICE, faint=True).show(DONE, 12)
    assert (game.decisions, game.winner) == (["who", "waiting"], None)
    assert game.take(word).winner == winner


def test_a_faint_shout_that_the_table_disowns_puts_nobody_out():
    game = Game(rules=HouseRules(false_call_loses=True)).call("Bob", 1, via=Via.VOICE, faint=True)
    assert not game.show(ONLY_BOB, 3).take(Overrule(0, upheld=False)).referee.out


def test_a_sure_call_straight_after_a_faint_one_needs_no_question():
    game = Game().call("Bob", 1, via=Via.VOICE, faint=True).call("Bob", 2.2, via=Via.VOICE)
    assert (game.show(ONLY_BOB, 3).winner, game.referee.outcome.at) == ("Bob", 2.2)


def test_a_faint_unknown_shout_needs_no_tap_when_several_have_finished():
    game = Game().call(None, 1, via=Via.VOICE, faint=True).show(DONE, 3)
    assert game.referee.rulings[0].reason == "Was that a call? Say it again."
    assert game.show(DONE, 12).decisions == []


def test_an_unknown_shout_asks_who_when_several_have_finished():
    game = Game().call(None, 1, via=Via.VOICE).show(DONE, 2)
    assert len(game.referee.rulings[0].candidates) == 2
    assert (game.end().decisions, game.winner) == (["too-close"], None)


def test_an_unknown_shout_with_nobody_finished_costs_nobody_anything():
    game = Game(rules=HouseRules(false_call_loses=True)).call(None, 1).show(dealt(), 3)
    assert (game.decisions, game.referee.outcome) == (["rejected"], None)


def test_the_table_can_overrule_and_undo():
    game = Game().call("Ann", 1).call("Bob", 1.5).show(DONE, 2)
    game.take(Overrule(0, upheld=False))
    assert game.winner == "Bob"
    game.take(Undo())
    assert game.winner == "Ann"


@pytest.mark.parametrize(
    "fix", [Verdict.FOUR_OF_A_KIND, tuple(map(Card.parse, ["AS", "AH", "AD", "AC"]))]
)
def test_correcting_a_pile_or_a_card_rules_the_call_again(fix):
    game = Game().call("Ann", 1).show(ANN_WRONG, 2)
    game.take(CorrectPile(0, first_pile(game), fix))
    assert game.winner == "Ann"
    game.take(Undo())
    assert (game.decisions, game.winner) == (["rejected"], None)


def test_the_table_can_fail_a_pile_that_the_camera_passed():
    game = Game().call("Ann", 1).show(DONE, 1.1)
    game.take(CorrectPile(0, first_pile(game), Verdict.MISMATCH))
    assert game.decisions == ["rejected"]


def test_the_table_can_give_the_game_to_anyone():
    game = Game().show(dealt(), 1)
    game.take(Award("Bob", 1.0))
    assert game.winner == "Bob"


def test_a_correction_of_nothing_is_refused():
    with pytest.raises(InputError, match="no such call"):
        Game().take(Overrule(0, upheld=True))
    with pytest.raises(InputError, match="nothing to undo"):
        Game().take(Undo())


def test_under_the_house_rule_a_false_call_loses():
    rules = HouseRules(false_call_loses=True)
    assert Game(rules=rules).call("Ann", 1).show(ANN_WRONG, 2).winner == "Bob"

    game = Game(THREE, rules).call("Ann", 1).show(dealt(THREE), 2.4).show(finished(THREE), 3)
    assert game.call("Ann", 2.5).winner is None
    assert game.call("Cy", 2.6).winner == "Cy"


@pytest.mark.parametrize(
    ("split", "counts", "winner"),
    [((), (5, 6), "Bob"), ((), (4, 4), None), ((7, 5), (5, 4), "Bob")],
)
def test_at_the_time_limit_the_side_with_the_fewest_piles_to_go_wins(split, counts, winner):
    game = Game(LineUp.of(["Ann", "Bob"], split=split)).take(TimeUp(1, counts)).show(dealt(), 2)
    assert game.referee.outcome.winner == winner


def test_a_stalled_game_can_be_ended_on_piles_and_taken_up_again():
    game = Game().take(EndOnPiles(1, (3, 2)))
    assert game.referee.outcome.reason.endswith("Ann had the most: three finished piles.")
    assert game.take(Undo()).referee.outcome is None


def test_a_late_landing_counts_from_the_landing_so_a_rival_can_get_in_between():
    game = Game().call("Ann", 1).call("Bob", 1.4).show(DONE[1:], 1.9)
    game.show(with_first(DONE, "AS AH AD AC", since=1.9, not_up_at=1.8), 3)
    assert (game.decisions, game.winner) == (["late", "upheld"], "Bob")


def test_a_landing_that_was_not_seen_gives_the_game_to_neither_caller():
    game = Game().call("Ann", 1).call("Bob", 1.4).show(DONE[1:], 1.9)
    game.show(with_first(DONE, "AS AH AD AC", since=1.9, not_up_at=0.5), 3)
    assert (game.decisions, game.winner) == (["too-close", "too-close"], None)
    assert game.take(CameFirst(0)).winner == "Ann"


def test_undo_restores_a_rejection_however_the_table_has_changed():
    game = Game().call("Ann", 1).show(ANN_WRONG, 2)
    game.take(CorrectPile(0, first_pile(game), tuple(map(Card.parse, ["AS", "AH", "AD"]))))
    assert game.show(DONE, 4).decisions == ["unclear"]
    assert game.take(Undo()).show(DONE, 5).decisions == ["rejected"]


def test_correcting_a_pile_leaves_an_overrule_standing():
    game = Game().call("Ann", 1).show(ANN_WRONG, 2).take(Overrule(0, upheld=True))
    assert game.take(CorrectPile(0, first_pile(game), Verdict.MISMATCH)).winner == "Ann"


def test_of_an_award_and_an_upheld_call_only_the_later_stands():
    game = Game().call("Ann", 1).show(DONE, 2).take(Award("Bob", 2))
    assert (game.decisions, game.winner) == (["late"], "Bob")
    game.take(Overrule(0, upheld=True))
    assert (game.decisions, game.winner) == (["upheld"], "Ann")


def test_hammered_presses_are_one_waiting_call_and_fall_with_it():
    game = Game().call("Ann", 1).show(ANN_SQUARED, 2).call("Ann", 2).call("Ann", 3)
    assert game.show(ANN_SQUARED, 4).decisions == ["waiting"]
    game.take(Overrule(0, upheld=False)).show(DONE, 6)
    assert (game.decisions, game.winner) == (["rejected"], None)


def test_a_good_call_is_not_lost_behind_ones_own_early_one():
    game = Game().call("Ann", 1).show(DONE[1:], 3).call("Ann", 2.9)
    game.show(with_first(DONE, "AS AH AD AC", since=3, not_up_at=2.8), 4)
    assert (game.decisions, game.winner) == (["rejected", "upheld"], "Ann")


def test_the_referee_knows_when_not_good_would_end_the_game():
    for rules, ends in ((HouseRules(), False), (HouseRules(false_call_loses=True), True)):
        referee = Game(rules=rules).call("Ann", 1).show(ANN_SQUARED, 2).referee
        assert referee.would_end_the_game(referee.rulings[0]) is ends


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
