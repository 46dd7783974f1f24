from datetime import date

import pytest

from companion.history.players import LeaderboardRow, Month, Rival
from tests.history.games import TEAMS, game, solo

ANN_WINS = {"winning_side": 0, "winner": "Ann"}


def test_both_partners_win_and_nobody_wins_a_draw(history):
    history.save_game(game(1, sides=TEAMS))
    history.save_game(game(2, winning_side=None, winner=None))
    assert history.leaderboard() == [
        LeaderboardRow("Di", 1, 1),
        LeaderboardRow("Bob", 2, 1),
        LeaderboardRow("Cy", 1, 0),
        LeaderboardRow("Ann", 2, 0),
    ]


@pytest.mark.parametrize(
    ("first", "later"),
    [("ANN", "ann"), ("Zoë", "ZOE\u0308"), ("Борис", "борис"), ("Strauß", "STRAUSS")],
)
def test_a_name_in_another_letter_case_is_one_player_shown_as_last_typed(history, first, later):
    for number, name in enumerate((first, later)):
        history.save_game(game(number, sides=(("Al",), (name,)), winner=name))
    assert history.leaderboard() == [LeaderboardRow(later, 2, 2), LeaderboardRow("Al", 2, 0)]
    assert (history.career(first).name, history.career(first).streak) == (later, 2)
    assert history.career("al").rivals == [Rival(later, 2, 0, 2)]
    assert [each.winner for each in history.games_of(first, 5)] == [later, first]


def test_practice_is_no_win_and_breaks_no_streak(history):
    for played in (game(1, **ANN_WINS), solo(2), game(3, **ANN_WINS), solo(4, "Cy")):
        history.save_game(played)
    assert history.leaderboard() == [LeaderboardRow("Ann", 2, 2), LeaderboardRow("Bob", 2, 0)]
    ann = history.career("Ann")
    assert (ann.games, ann.wins, ann.streak, ann.solo_games) == (2, 2, 2, 1)


def test_the_pace_to_race_is_ones_own_quickest_finished_solo_game_of_that_size(history):
    best = solo(2, "ANN", duration_s=70)
    others = [
        solo(1, duration_s=80),
        solo(3, piles=12, duration_s=60),
        solo(4, "Bob", duration_s=50),
        solo(5, duration_s=40, how="award"),
        solo(6, duration_s=30, how="time", winning_side=None, winner=None),
        game(7, duration_s=20, **ANN_WINS),
    ]
    for played in (best, *others):
        history.save_game(played)
    assert (history.best_game("Ann", 6), history.best_game("Bob", 12)) == (best, None)


def test_a_career_runs_over_time(history):
    middle_of_june, week_s = 1_718_452_800, 7 * 86_400
    for week, ann_won in enumerate([True, True, True, False, True]):
        result = ANN_WINS if ann_won else {}
        started_at = middle_of_june + (week - 1) * week_s
        history.save_game(game(week, started_at=started_at, duration_s=90 - week, **result))
    ann = history.career("Ann")
    assert (ann.streak, ann.longest_streak, ann.rivals) == (1, 3, [Rival("Bob", 5, 4, 1)])
    assert ann.months == [Month(date(2024, 7, 1), 1, 1), Month(date(2024, 6, 1), 4, 3)]
    [times] = ann.times
    assert [win.duration_s for win in times.latest] == [90, 89, 88, 86]
    assert (times.best.game_id, history.career("Nobody")) == ("game4", None)
