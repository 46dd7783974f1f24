import csv
import io
import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.history.export import as_csv, as_json
from tests.history.games import AWKWARD_NAMES, FULL_GAME, game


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
