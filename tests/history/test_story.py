from hypothesis import given, settings
from hypothesis import strategies as st

from companion.history import RaceStep
from companion.history.story import tell
from tests.history.games import FULL_GAME, TEAMS, game, solo


def race(*times):
    """When each side finished each of its piles."""
    return tuple(
        RaceStep(at, side, piles)
        for side, own in enumerate(times)
        for piles, at in enumerate(own, 1)
    )


def test_a_story_has_the_margin_the_lead_changes_and_each_sides_pace():
    assert tell(FULL_GAME, {}) == [
        "Ann had one pile to go.",
        "The lead changed three times, going to Bob at 1:34.0.",
        "Ann's quickest pile took 12.0 seconds, and the slowest 17.0.",
        "Bob's quickest pile took 7.0 seconds, and the slowest 28.0.",
    ]


def test_a_close_finish_and_a_comeback_are_told():
    lines = tell(game(1, margin_s=0.118, race=race([1, 2, 3], [50, 51, 52, 53, 54, 55])), {})
    assert lines[:3] == [
        "Bob won by 0.12 seconds.",
        "The lead changed once, going to Bob at 0:53.0.",
        "Bob came from three piles behind.",
    ]


def test_a_pile_that_is_lost_from_view_and_found_again_changes_nothing():
    flicker = (RaceStep(42.0, 0, 2), RaceStep(42.5, 0, 3))
    assert tell(game(1, race=FULL_GAME.race + flicker), {}) == tell(FULL_GAME, {})


def test_the_story_ends_with_the_winning_call_however_long_the_ruling_took():
    steps = race([10, 20, 30, 40, 50, 63], [11, 21, 31, 41, 51, 75])
    lines = tell(game(1, duration_s=60, race=steps), {})
    assert lines[0] == "Ann had one pile to go."
    assert lines[-1] == "Bob's quickest pile took 9.0 seconds, and the slowest 11.0."


def test_in_a_handicap_the_lead_is_in_piles_to_go_and_a_late_start_is_not_a_slow_pile():
    steps = race([30, 45], [40, 50, 60, 70, 80])
    lines = tell(game(1, needed=(7, 5), head_starts_s=(0, 20), race=steps), {})
    assert "Bob never fell behind." in lines
    assert "Ann's quickest pile took 10.0 seconds, and the slowest 15.0." in lines


def test_a_game_on_keys_alone_has_no_piles_to_tell_of():
    assert tell(game(1, race=()), {}) == []


def test_bests_and_streaks_are_told_as_they_stood_on_the_day(history):
    played = [game(n, duration_s=s, race=()) for n, s in enumerate([90.09, 90.01, 80, 85])]
    for each in played[:3]:
        history.save_game(each)
    assert [history.story(each) for each in played] == [
        [],
        ["That is two wins in a row for Bob."],
        ["A personal best for Bob: it was 1:30.0.", "That is three wins in a row for Bob."],
        ["That is four wins in a row for Bob."],
    ]


def test_partners_share_a_streak(history):
    history.save_game(game(1, sides=TEAMS))
    assert history.story(game(2, sides=TEAMS))[0] == "That is two wins in a row for Bob and Di."


def test_practice_is_told_against_ones_own_best(history):
    history.save_game(solo(1, duration_s=60))
    assert history.story(solo(1)) == ["That is Ann's time to beat with six piles."]
    assert history.story(solo(2, duration_s=70)) == ["Ann's best is still 1:00.0."]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.builds(RaceStep, st.integers(0, 99), st.integers(0, 1), st.integers(0, 8))),
    st.sampled_from([None, 0, 1]),
)
def test_any_race_can_be_told_with_no_negative_figure(steps, winning_side):
    lines = tell(game(1, race=tuple(steps), winning_side=winning_side, winner=None), {})
    assert len(lines) <= 5
    assert "-" not in "".join(lines)
