import csv
import io
import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.history.export import as_csv, as_json
from companion.history.records import clock
from tests.history.games import AWKWARD_NAMES, FULL_GAME, TEAMS, game, solo


def rows(games):
    text = "".join(as_csv(games)).encode().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_csv_has_a_row_for_each_game():
    first, second = rows([FULL_GAME, game(1, winning_side=None, winner=None)])
    assert (first["started"], first["players"]) == ("2023-11-14T22:13:20+00:00", "Ann v Bob")
    assert first["rulings"] == "Ann at 80.25 s: rejected; Bob at 94.50 s: upheld"
    assert (first["winners"], second["winners"]) == ("Bob", "")


@settings(derandomize=True, deadline=None)
@given(st.text('=+-@ \t\r\n",;aé🂡'))
@example("=1+1")
def test_a_name_is_never_a_formula_in_a_spreadsheet(name):
    [row] = rows([game(1, sides=((name,), (name,)), winner=name)])
    assert row["caller"] in (name, f"'{name}")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())


def test_json_holds_everything_with_names_untouched():
    sides = tuple((name,) for name in AWKWARD_NAMES)
    first, second = json.loads("".join(as_json([FULL_GAME, game(1, sides=sides)])))
    assert first["race"][0] == {"at": 12.0, "side": 0, "piles": 1}
    assert first["corrections"][0]["undone"] is True
    assert second["sides"] == [[name] for name in AWKWARD_NAMES]
    assert json.loads("".join(as_json([]))) == []


def test_a_win_without_a_call_has_a_winner_and_no_caller():
    on_time = game(1, sides=TEAMS, winner=None, how="time")
    [row], [fields] = rows([on_time]), json.loads("".join(as_json([on_time])))
    assert (row["winners"], row["caller"], row["how"]) == ("Bob & Di", "", "time")
    assert (fields["winner"], fields["caller"], fields["how"]) == ("Bob & Di", None, "time")


def test_a_handicap_and_a_solo_game_are_exported_with_their_terms():
    played = [game(1, needed=(7, 5), head_starts_s=(0, 7.5), margin_s=0.125), solo(2, piles=12)]
    columns = ("line_up", "needed", "head_starts_s", "margin_s")
    assert [[row[name] for name in columns] for row in rows(played)] == [
        ["2 players", "7 v 5", "0 v 7.5", "0.125"],
        ["Solo", "12", "0", ""],
    ]
    assert [[each[name] for name in columns] for each in json.loads("".join(as_json(played)))] == [
        ["2 players", [7, 5], [0, 7.5], 0.125],
        ["Solo", [12], [0], None],
    ]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 59_999))
@example(59_999)
@example(2300)
def test_every_figure_for_a_time_begins_with_the_same_digits(milliseconds):
    seconds, digits = milliseconds / 1000, f"{milliseconds // 1000:02}.{milliseconds % 1000:03}"
    assert clock(seconds) == f"0:{digits[:4]}"
    assert rows([game(1, duration_s=seconds)])[0]["duration_s"].zfill(5) == digits[:5]
