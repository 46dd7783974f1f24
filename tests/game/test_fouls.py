import pytest

from companion.game.fouls import FoulWatch
from companion.game.house import HouseRules
from companion.game.seating.ownership import PileOwners
from tests.game.tables import TWO, dealt, middle_row, pile, view, with_first


def fouls_after(seconds, piles, rules=None, **details):
    watch, owners = FoulWatch(TWO, rules or HouseRules()), PileOwners(TWO)
    found = [
        watch.observe(owners.seat(view(piles, at, **details)), at) for at in range(seconds + 1)
    ]
    return [foul.kind.value for foul in found[-1]]


@pytest.mark.parametrize(
    ("kind", "piles", "details"),
    [
        ("middle-short", dealt(), {"middle": middle_row()[:3]}),
        ("mismatch", with_first(dealt(), "AS AH AD 2C"), {}),
        ("too-many", [*dealt(), pile((200, 700), face_down=True)], {}),
        ("too-few", dealt()[2:], {}),
    ],
)
def test_a_foul_is_mentioned_only_once_it_has_lasted(kind, piles, details):
    assert fouls_after(3, piles, **details) == []
    assert fouls_after(5, piles, **details) == [kind]


def test_a_pile_in_hand_and_a_hand_over_the_middle_are_no_fouls():
    assert fouls_after(9, dealt()[1:], middle=middle_row()[:2], covered=((1000, 540),)) == []


def test_picking_up_a_pile_during_a_rivals_head_start_is_a_foul():
    rules = HouseRules(head_starts_s=(0, 10))
    assert fouls_after(2, dealt()[1:], rules) == ["false-start"]
    assert fouls_after(2, dealt()[:-1], rules) == []
