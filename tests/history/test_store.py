import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import InputError
from companion.history import History, RulingRecord, data_folder
from companion.history.database import FORMAT
from companion.history.players import LeaderboardRow
from companion.history.store import DATABASE_NAME
from tests.history.games import FULL_GAME, game

TEAMS = (("Ann", "Cy"), ("Bob", "Di"))


def test_a_game_the_open_game_and_settings_outlast_the_program(tmp_path):
    folder = data_folder(tmp_path / "not" / "yet")
    with History.open(folder) as history:
        history.save_game(FULL_GAME)
        history.save_open_game("second", {"clock": 12.5})
        history.remember("camera", "C920")
    with History.open(folder) as history:
        assert history.problem is None
        assert history.recent_games(5) == [FULL_GAME]
        assert history.open_game() == {"clock": 12.5}
        assert (history.recall("camera"), history.recall("names", [])) == ("C920", [])


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_database_of_each_version_opens(tmp_path, version):
    stored = Path(__file__).parent / "databases" / f"version-{version}.sqlite3"
    shutil.copyfile(stored, tmp_path / DATABASE_NAME)
    with History.open(tmp_path) as history:
        history.save_game(game(1))
        assert history.problem is None
        assert list(history.all_games()) == [FULL_GAME, game(1)]
        assert history.open_game() == {"clock": 12.5}
        assert history.recall("names") == ["Ann", "Bob"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(), st.text())
def test_any_name_comes_back_as_it_was_typed(name, other):
    played = game(
        1, sides=((name,), (other,)), winner=other, rulings=(RulingRecord(1, name, "late", other),)
    )
    with History.in_memory() as history:
        history.save_game(played)
        assert history.game(played.id) == played


def test_finishing_the_open_game_closes_it_and_correcting_an_old_one_does_not(history):
    history.save_open_game("game2", {"clock": 1})
    history.save_game(game(1))
    assert history.open_game() == {"clock": 1}
    history.save_game(game(2))
    assert history.open_game() is None


def test_an_open_game_can_be_discarded(history):
    history.save_open_game("game1", {"clock": 1})
    history.discard_open_game()
    assert history.open_game() is None


def test_a_corrected_result_replaces_the_first(history):
    history.save_game(game(1))
    history.save_game(game(1, winning_side=0, winner="Ann"))
    assert history.leaderboard() == [LeaderboardRow("Ann", 1, 1), LeaderboardRow("Bob", 1, 0)]
    history.withdraw_game("game1")
    assert (history.count_games(), history.leaderboard()) == (0, [])


def test_both_partners_win_and_nobody_wins_a_draw(history):
    history.save_game(game(1, sides=TEAMS))
    history.save_game(game(2, winning_side=None, winner=None))
    assert history.leaderboard() == [
        LeaderboardRow("Di", 1, 1),
        LeaderboardRow("Bob", 2, 1),
        LeaderboardRow("Cy", 1, 0),
        LeaderboardRow("Ann", 2, 0),
    ]


def test_best_times_are_won_by_a_call_and_kept_by_line_up(history):
    slow, quick = game(1, duration_s=90), game(2, duration_s=60)
    in_teams, timed_out = game(3, sides=TEAMS), game(4, duration_s=5, how="time")
    for played in (slow, quick, in_teams, timed_out):
        history.save_game(played)
    assert history.best_times() == {"2 players": [quick, slow], "Teams": [in_teams]}


def test_a_deleted_game_leaves_no_trace(history, tmp_path):
    history.save_game(game(1, sides=(("Ann",), ("Rumpelstiltskin",))))
    history.save_game(game(2))
    for game_id in ("game1", "game2"):
        history.save_evidence(game_id, 0, {"frame.jpg": b"picture"})
    history.delete_game("game1")
    assert history.recent_games(5) == [game(2)]
    assert not history.evidence("game1", 0)
    assert history.evidence("game2", 0)
    assert b"Rumpelstiltskin" not in (tmp_path / DATABASE_NAME).read_bytes()
    history.delete_all_games()
    assert (history.count_games(), history.evidence_bytes()) == (0, 0)


def test_a_data_folder_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot use"):
        History.open(tmp_path / "file")


def test_with_10000_games_a_page_reads_only_its_own_and_an_export_reads_all():
    def steps_for_a_page():
        steps = []
        history._db._db.set_progress_handler(lambda: steps.append(1), 10)
        assert len(history.recent_games(20)) == 20
        assert history.game("game7")
        history._db._db.set_progress_handler(None, 0)
        return len(steps)

    with History.in_memory() as history:
        for number in range(10_000):
            # In threes that share a start, which an export's batches must not lose.
            history.save_game(game(number, started_at=number // 3, race=(), corrections=()))
            if number == 100:
                with_few = steps_for_a_page()
        assert steps_for_a_page() <= with_few + 5
        assert history.leaderboard()[0] == LeaderboardRow("Bob", 10_000, 10_000)
        assert sorted(int(each.id[4:]) for each in history.all_games()) == list(range(10_000))
