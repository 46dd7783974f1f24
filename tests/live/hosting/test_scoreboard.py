import pytest

from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.live.hosting.scoreboard import Scoreboard
from tests.game.tables import TWO

RULES = HouseRules()


@pytest.mark.parametrize(
    ("names", "new_match", "wins"),
    [
        ("Anne Bob", None, (2, 1)),
        ("Bob Ann", None, (1, 2)),
        ("Cy Di", None, (0, 0)),
        ("Cy Di", False, (2, 1)),
        ("Ann Bob", True, (0, 0)),
        ("Ann Bob Cy", False, (0, 0, 0)),
    ],
)
def test_a_rename_keeps_the_score_and_new_players_start_afresh(names, new_match, wins):
    board = Scoreboard(TWO, RULES, (2, 1))
    assert board.changed(LineUp.of(names.split()), RULES, new_match).wins == wins


def test_a_handicap_is_offered_after_three_wins_in_a_row_and_not_again_once_taken():
    ann, bob = TWO.sides
    board = Scoreboard.fresh(TWO, RULES).after(bob).after(ann).after(ann)
    assert board.handicap is None
    leader, split = board.after(ann).handicap
    assert (leader, split) == (ann, (7, 5))
    taken = board.after(ann).changed(LineUp.of(TWO.players, split=split), RULES, None)
    assert (taken.wins, taken.handicap) == ((3, 1), None)
