"""One call at a time: when it stands, when it falls and when it waits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.piles import Doubt, Verdict
from companion.game.table import Gap
from tests.game.tables import (
    FOUR,
    PLACES,
    TEAMS,
    THREE,
    TWO,
    Game,
    finished,
    hand,
    hidden,
    pile,
    with_first,
)

DONE = finished()
FIRST = PLACES[2][0]
ACES = "AS AH AD AC"
ARM = hand(FIRST)
ELBOW = hand((960, 1050))


@pytest.mark.parametrize("line_up", [TWO, THREE, FOUR, TEAMS])
def test_a_call_with_every_pile_four_of_a_kind_wins(line_up):
    last = line_up.players[-1]
    game = Game(line_up).show(finished(line_up), 2).call(last, 1.0)
    assert (game.decisions, game.winner) == (["upheld"], last)


def test_finished_piles_win_nothing_without_a_call():
    assert Game().show(DONE, 3).end().winner is None


def test_one_wrong_card_rejects_the_call_and_is_named():
    game = Game().call("Ann", 1).show(with_first(DONE, "6S 6H 6D 9C"), 2)
    assert game.decisions == ["rejected"]
    assert game.reason == "The nine of clubs does not belong with the sixes."


def test_a_mismatch_put_right_within_the_grace_was_still_being_laid():
    game = Game().call("Ann", 1).show(with_first(DONE, "AS AH KD"), 1.2)
    assert game.show(with_first(DONE, ACES, since=1.2), 2).winner == "Ann"


def test_a_mismatch_seen_after_the_call_cannot_be_covered_up_and_mended():
    wrong = with_first(DONE, "AS AH AD KC")
    game = Game().call("Ann", 1).show(wrong, 1.2).show([hidden(wrong[0]), *DONE[1:]], 3)
    assert game.show(with_first(DONE, ACES, since=3), 4).decisions == ["rejected"]


def test_a_pile_seen_face_down_after_the_grace_makes_the_call_early():
    game = Game().call("Ann", 1).show(with_first(DONE, face_down=True), 1.7).show(DONE, 3)
    assert game.reason == "Too early: one pile was still face down."


def test_the_last_pile_may_land_within_the_grace():
    game = Game().call("Ann", 1).show(with_first(DONE, face_down=True), 1.4)
    assert game.show(with_first(DONE, ACES, since=1.4, not_up_at=1.3), 2).winner == "Ann"


def test_a_remembered_face_down_pile_is_not_a_seen_one():
    game = Game().call("Ann", 1).show(with_first(DONE, face_down=True, seen=False), 4, covered=ARM)
    assert game.decisions == ["waiting"]
    assert game.show(with_first(DONE, ACES, since=4, not_up_at=0.5), 5).winner == "Ann"


def test_a_remembered_finished_pile_is_not_a_seen_one():
    game = Game().show(DONE, 0.9).call("Ann", 1).show([hidden(DONE[0]), *DONE[1:]], 4, covered=ARM)
    assert game.end().decisions == ["unclear"]


def test_piles_need_not_all_be_seen_in_one_frame():
    game = Game().call("Ann", 1).show([hidden(DONE[0]), *DONE[1:]], 2)
    assert game.show([DONE[0], hidden(DONE[1]), *DONE[2:]], 3).winner == "Ann"


def test_bare_table_where_a_pile_should_be_makes_the_call_early():
    game = Game().call("Ann", 1).show(DONE[1:], 2)
    assert game.reason == "Too early: only 5 of the 6 piles were on the table."


def test_a_speck_of_shadow_hides_no_pile():
    assert Game().call("Ann", 1).show(DONE[1:], 2, covered=(FIRST,)).decisions == ["rejected"]


def test_a_hand_on_another_pile_does_not_excuse_a_gap():
    gap = Gap(FIRST, 0.0, was_face_up=False)
    game = Game().call("Ann", 1).show(DONE[1:], 2, gaps=(gap,), covered=hand(PLACES[2][3]))
    assert game.decisions == ["rejected"]


def test_the_last_pile_may_be_slapped_down_in_a_new_place_under_a_hand():
    gap, place = Gap(FIRST, 0.0, was_face_up=False), (700, 700)
    game = Game().call("Ann", 1).show(DONE[1:], 4, gaps=(gap,), covered=hand(place))
    assert game.show([pile(place, ACES, not_up_at=0.9), *DONE[1:]], 5).winner == "Ann"


def test_a_pile_that_comes_up_late_behind_an_arm_makes_the_call_early():
    game = Game().call("Ann", 1).show(DONE[1:], 3, covered=ELBOW)
    game.show(with_first(DONE, ACES, since=3, not_up_at=2.4), 4)
    assert game.reason == "Too early: a pile came up after the call."


def test_a_squared_pile_is_never_guessed():
    game = Game().call("Ann", 1).show(with_first(DONE, "AS"), 5)
    assert (game.decisions, game.reason) == (["waiting"], "Fan this pile.")
    assert game.end().decisions == ["unclear"]


def test_lifting_a_face_up_pile_to_fan_it_does_not_make_the_call_early():
    game = Game().call("Ann", 1).show(with_first(DONE, "AS"), 2)
    game.show(DONE[1:], 4, gaps=(Gap(FIRST, 2.0, was_face_up=True),))
    assert game.show([pile((260, 720), ACES, not_up_at=3.9), *DONE[1:]], 5).winner == "Ann"


def test_lifting_one_pile_buys_no_time_for_another():
    game = Game().call("Ann", 1).show(DONE[1:], 2, covered=ELBOW).show(DONE[2:], 3, covered=ELBOW)
    late = [pile(PLACES[2][0], ACES, not_up_at=2.9), pile((520, 900), "2S 2H 2D 2C", not_up_at=2.9)]
    assert game.show(late + DONE[2:], 4).decisions == ["rejected"]


def test_two_piles_that_touched_may_be_moved_apart():
    heap = pile(FIRST, f"{ACES} 2S 2H 2D 2C", doubt=Doubt.CROWDED)
    game = Game().call("Ann", 1).show([heap, *DONE[2:]], 3)
    apart = [pile(FIRST, ACES, since=3), pile(PLACES[2][1], "2S 2H 2D 2C", not_up_at=2.8)]
    assert game.show(apart + DONE[2:], 4).winner == "Ann"


def test_a_pile_too_many_is_waited_for_since_it_may_be_a_coaster():
    spare = (200, 680)
    game = Game().call("Ann", 1).show([*DONE, pile(spare, face_down=True)], 3)
    assert game.decisions == ["waiting"]
    assert Game().call("Ann", 1).show([*DONE, pile(spare, "KS QH")], 3).decisions == ["waiting"]


def test_no_card_counts_in_two_piles():
    game = Game().call("Ann", 1).show(with_first(DONE, "2S 2H 2D 2C"), 3)
    assert game.decisions == ["waiting"]
    assert "two piles" in game.reason


def test_four_of_a_kind_in_the_middle_is_nobodys():
    game = Game().call("Ann", 1).show(DONE[1:], 3, middle=[pile((960, 600), ACES)])
    assert game.decisions == ["rejected"]


def test_an_empty_picture_accuses_nobody():
    assert Game().call("Ann", 1).show([], 3, middle=[]).end().decisions == ["unclear"]


@pytest.mark.parametrize(("at", "decision"), [(1.9, "upheld"), (2.0, "upheld"), (9.0, "unclear")])
def test_the_last_frame_speaks_only_for_a_call_just_after_it(at, decision):
    assert Game().call("Ann", at).show(DONE, 2).end().decisions == [decision]


def test_a_mismatch_in_the_last_frame_rejects():
    game = Game().call("Ann", 1.9).show(with_first(DONE, "AS AH AD KC"), 2)
    assert game.end().decisions == ["rejected"]


def test_a_card_swapped_while_fanning_is_pointed_out():
    game = Game().call("Ann", 1).show(with_first(DONE, "KS"), 2)
    game.show(with_first(DONE, ACES, since=2), 3)
    assert game.referee.swappers == [TWO.sides[0]]


def test_a_wrong_pile_that_comes_out_right_from_under_a_hand_is_pointed_out():
    wrong = with_first(DONE, "AS AH AD KC")
    game = Game().show(wrong, 0.9).call("Ann", 1).show([hidden(wrong[0]), *DONE[1:]], 3)
    assert game.show(DONE, 4).referee.swappers == [TWO.sides[0]]


STATES = {
    "right": {"cards": ACES},
    "right, hidden": {"cards": ACES, "seen": False},
    "wrong": {"cards": "AS AH AD KC"},
    "wrong, hidden": {"cards": "AS AH AD KC", "seen": False},
    "squared": {"cards": "AS"},
    "down": {"face_down": True},
    "down, hidden": {"face_down": True, "seen": False},
}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(sorted(STATES)), min_size=3, max_size=20), st.integers(0, 2))
def test_a_call_stands_or_falls_only_on_what_was_seen_after_it(states, call_frame):
    game = Game().call("Ann", call_frame / 10)
    for frame, state in enumerate(states):
        game.show(with_first(DONE, **STATES[state]), (frame + 0.5) / 10)
    after = states[call_frame:]
    [ruling] = game.end().referee.rulings
    if game.winner:
        assert "right" in after
        assert all(p.verdict is Verdict.FOUR_OF_A_KIND for p in ruling.finding.piles)
    if game.decisions == ["rejected"]:
        assert "wrong" in after or "down" in after[5:]
