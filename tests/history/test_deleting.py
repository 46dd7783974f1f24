from companion.history import History
from companion.history.store import DATABASE_NAME
from tests.history.games import game

PICTURE = {"frame.jpg": b"picture"}


def test_a_deleted_game_leaves_no_trace(history, tmp_path):
    history.save_game(game(1, sides=(("Ann",), ("Rumpelstiltskin",))), ['"Rumpelstiltskin"'])
    history.save_game(game(2))
    for game_id in ("game1", "game2"):
        history.save_evidence(game_id, 0, {"frame.jpg": b"picture"})
    history.delete_game("game1")
    assert history.recent_games(5) == [game(2)]
    assert not history.evidence("game1", 0)
    assert history.evidence("game2", 0)
    assert b"rumpelstiltskin" not in (tmp_path / DATABASE_NAME).read_bytes().lower()
    history.delete_all_games()
    assert (history.count_games(), history.evidence_bytes()) == (0, 0)


def test_a_table_that_still_holds_a_deleted_game_cannot_bring_it_back(tmp_path):
    with History.open(tmp_path) as history:
        history.save_game(game(1))
        history.delete_game("game1")
    with History.open(tmp_path) as history:
        history.save_game(game(1, winning_side=0, winner="Ann"), ["1"])
        history.save_evidence("game1", 0, PICTURE)
        history.save_open_game("game1", {}, ["2"])
        assert (history.count_games(), history.evidence_bytes()) == (0, 0)
        assert (history.open_game(), history.game_log("game1")) == (None, [])


def test_deleted_evidence_is_not_filed_again_but_the_next_games_is(history):
    history.save_game(game(1))
    history.delete_all_evidence()
    history.save_game(game(2))
    for game_id in ("game1", "game2"):
        history.save_evidence(game_id, 0, PICTURE)
    assert (bool(history.evidence("game1", 0)), bool(history.evidence("game2", 0))) == (False, True)


def test_deleting_leaves_the_game_in_play_alone(history):
    history.save_game(game(1))
    history.save_open_game("game2", {"clock": 1}, ["1"])
    history.delete_game("game2")
    history.delete_all_games()
    assert (history.open_game(), history.game_log("game2")) == ({"clock": 1}, ["1"])
    history.save_game(game(2))
    assert history.recent_games(5) == [game(2)]
