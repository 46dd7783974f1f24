from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.lineup import LineUp
from companion.game.seating.deal import check_deal
from companion.game.seating.finding import seating_from_deal
from companion.game.seating.ownership import PileOwners
from companion.game.seating.seats import Seating, point_of
from tests.game.tables import (
    FOUR,
    PLACES,
    TEAMS,
    THREE,
    TWO,
    dealt,
    finished,
    middle_row,
    pile,
    view,
)


def row(xs, y):
    return [(x, y) for x in xs]


def column(x, ys):
    return [(x, y) for y in ys]


def square(radius, step):
    """Four players round a square table in the centre of a wide picture."""
    offsets = (-step, 0, step)
    return [
        *row([960 + d for d in offsets], 540 + radius),
        *column(960 - radius, [540 + d for d in offsets]),
        *row([960 + d for d in offsets], 540 - radius),
        *column(960 + radius, [540 + d for d in offsets]),
    ]


LAYOUTS = {
    "two rows": (TWO, PLACES[2]),
    "teams": (TEAMS, PLACES[2]),
    "two blocks": (TWO, [p for y in (760, 970, 320, 110) for p in row((660, 960, 1260), y)]),
    "two arcs": (
        TWO,
        [
            (x, 540 + way * dy)
            for way in (1, -1)
            for x, dy in zip(range(160, 1761, 320), (120, 300, 400, 400, 300, 120), strict=True)
        ],
    ),
    "three blocks": (THREE, PLACES[3]),
    "three rows": (
        THREE,
        row((200, 700, 1200, 1700), 900)
        + row((130, 360, 590, 820), 170)
        + row((1100, 1330, 1560, 1790), 170),
    ),
    "three slanting": (
        THREE,
        [
            *row((570, 830, 1090, 1350), 860),
            *((330 + 130 * i, 620 - 160 * i) for i in range(4)),
            *((1590 - 130 * i, 620 - 160 * i) for i in range(4)),
        ],
    ),
    "four wide": (FOUR, PLACES[4]),
    "four square": (FOUR, square(420, 260)),
    "four in corners": (
        FOUR,
        row((420, 960, 1500), 930)
        + column(130, (200, 540, 880))
        + row((420, 960, 1500), 150)
        + column(1790, (200, 540, 880)),
    ),
}
MIDDLES = {
    "a row": middle_row(),
    "a wide row": [pile((690 + 180 * i, 540), c) for i, c in enumerate(["KS", "KH", "KD", "KC"])],
    "four of a kind": [pile((990, 520), "KS KH KD KC")],
    "two pairs": [pile((840, 560), "KS KH"), pile((1100, 540), "KD KC")],
}


def owners(line_up, seen, pile_owners=None):
    table = (pile_owners or PileOwners(line_up)).seat(seen)
    return [{tracked.id for tracked in seat.piles} for seat in table.seats]


def shares(line_up, piles):
    size = line_up.sides[0].piles_needed
    return [{tracked.id for tracked in piles[i : i + size]} for i in range(0, 12, size)]


@pytest.mark.parametrize("middle", MIDDLES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_default_seats_share_out_the_tables_that_people_lay(layout, middle):
    line_up, places = LAYOUTS[layout]
    piles = finished(line_up, places)
    assert owners(line_up, view(piles, middle=MIDDLES[middle])) == shares(line_up, piles)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(sorted(LAYOUTS)),
    st.sets(st.integers(0, 11), max_size=4),
    st.lists(st.tuples(st.integers(-20, 20), st.integers(-20, 20)), min_size=12, max_size=12),
)
def test_nobody_gets_a_neighbours_pile_while_their_own_is_in_hand(layout, in_hand, nudges):
    line_up, places = LAYOUTS[layout]
    places = [(x + dx, y + dy) for (x, y), (dx, dy) in zip(places, nudges, strict=True)]
    piles = finished(line_up, places)
    held = {piles[index].id for index in in_hand}
    on_table = view([tracked for tracked in piles if tracked.id not in held])
    assert owners(line_up, on_table) == [share - held for share in shares(line_up, piles)]


def test_piles_close_to_a_small_middle_are_still_the_players():
    piles = finished(FOUR, square(330, 200))
    seen = view(piles, middle=MIDDLES["four of a kind"])
    assert owners(FOUR, seen) == shares(FOUR, piles)


def test_cards_put_in_the_middle_before_taking_are_nobodys():
    piles = finished(FOUR)
    seen = view(piles, middle=[*middle_row(), pile((1310, 540), "QS")])
    assert owners(FOUR, seen) == shares(FOUR, piles)


def test_a_pile_on_the_border_stays_with_the_side_that_was_dealt_it():
    piles = finished(TWO, [(150, 520), *PLACES[2][1:]])
    pile_owners = PileOwners(TWO)
    assert owners(TWO, view(piles), pile_owners) == shares(TWO, piles)
    assert owners(TWO, view(piles[:-1]), pile_owners)[0] == shares(TWO, piles)[0]


def test_a_pile_on_its_dealt_place_is_not_the_middles_though_the_side_seems_to_have_too_many():
    places = [(900, 700), *PLACES[2][1:]]
    seating = seating_from_deal(view(dealt(TWO, places)), TWO, Seating.default(2))
    squared, seeming = pile((900, 630), "AS"), pile((100, 1000), "9D")
    seen = view([squared, seeming, *finished(TWO, places)[1:]], middle=middle_row()[:3])
    assert squared.id in owners(TWO, seen, PileOwners(TWO, seating))[0]


def test_seats_follow_a_bumped_camera():
    piles = finished(TWO, [(x, y - 420) for x, y in PLACES[2]])
    seen = view(piles, middle=[pile((960, 120), "KS KH KD KC")], drift=(1, 0, 0, 0, 1, -420))
    assert owners(TWO, seen) == shares(TWO, piles)


@pytest.mark.parametrize("layout", ["two rows", "two blocks", "three blocks", "four wide"])
def test_seats_found_from_the_deal_keep_the_order_of_the_names(layout):
    line_up, places = LAYOUTS[layout]
    deal = view(dealt(line_up, places))
    seating = seating_from_deal(deal, line_up, Seating.default(len(line_up.sides)))
    assert owners(line_up, deal, PileOwners(line_up, seating)) == shares(line_up, deal.piles)


def test_seats_are_found_for_players_side_by_side():
    places = [(x + dx, y) for x in (200, 1240) for dx in (0, 240, 480) for y in (680, 920)]
    deal = view(dealt(TWO, places), middle=[pile((960, 200), "2S 5H 9D KC")])
    pile_owners = PileOwners(TWO, seating_from_deal(deal, TWO, Seating.default(2)))
    assert sorted(map(min, owners(TWO, deal, pile_owners))) == list(
        map(min, shares(TWO, deal.piles))
    )
    assert check_deal(TWO, pile_owners.seat(deal)).problems == ()


def test_a_misdeal_is_named():
    places = row(range(150, 1800, 260), 900) + row(range(400, 1500, 260), 180)
    deal = view(dealt(TWO, places))
    seating = seating_from_deal(deal, TWO, Seating.default(2))
    assert check_deal(TWO, PileOwners(TWO, seating).seat(deal)).problems == (
        "Ann has seven piles, and needs six.",
        "Bob has five piles, and needs six.",
    )


@pytest.mark.parametrize(
    ("middle", "problem"),
    [
        (middle_row()[:3], "The middle shows three cards, and needs four."),
        ([*middle_row()[:3], pile((1170, 540), jokers=1)], "A joker is showing."),
    ],
)
def test_the_deal_check_names_what_is_wrong_in_the_middle(middle, problem):
    check = check_deal(TEAMS, PileOwners(TEAMS).seat(view(dealt(TEAMS), middle=middle)))
    assert check.problems[0].startswith(problem)


def test_an_uneven_split_is_found_and_checked():
    line_up = LineUp.of(["Ann", "Bob"], split=[7, 5])
    right = row(range(150, 1800, 260), 900) + row(range(400, 1500, 260), 180)
    for places, problems in ((right, 0), (PLACES[2], 2), ([(x, 1080 - y) for x, y in right], 2)):
        deal = view(dealt(line_up, places))
        seated = PileOwners(line_up, seating_from_deal(deal, line_up, Seating.default(2))).seat(
            deal
        )
        assert len(check_deal(line_up, seated).problems) == problems


def from_a_laptop(x, y):
    """Card lengths on the table, to the pixels of a low camera."""
    w = 1 - 0.09 * y
    return round(960 + 130 * x / w), round(600 + 50 * y / w)


LAPTOP_PLANE = (1 / 130, 0, -960 / 130, 0, 1 / 50, -12, 0, 0.09 / 50, 1 - 0.09 * 12)


def test_players_left_and_right_of_a_laptop_get_their_seats_from_the_deal():
    grid = [(x, y) for x in (1.6, 3, 4.4) for y in (-1.5, 1.5)]
    places = [from_a_laptop(way * x, y) for way in (-1, 1) for x, y in grid]
    cards = zip((-2.2, -0.8, 0.8, 2.2), ["KS", "KH", "KD", "KC"], strict=True)
    scene = {"middle": [pile(from_a_laptop(0, y), c) for y, c in cards], "plane": LAPTOP_PLANE}
    seating = seating_from_deal(view(dealt(TWO, places), **scene), TWO, Seating.default(2))
    piles = finished(TWO, places)
    assert owners(TWO, view(piles, **scene), PileOwners(TWO, seating)) == shares(TWO, piles)


def test_swapping_two_names_after_a_deal_swaps_their_piles():
    deal = view(dealt())
    found = seating_from_deal(deal, TWO, Seating.default(2))
    swapped = found.with_seat(0, found.seats[1]).with_seat(1, found.seats[0])
    assert owners(TWO, deal, PileOwners(TWO, swapped)) == shares(TWO, deal.piles)[::-1]


@pytest.mark.parametrize("box", [(120, 660), (1800, 420)])
def test_the_seats_are_found_from_a_deal_with_the_decks_box_beside_it(box):
    found = seating_from_deal(view([*dealt(), pile(box, face_down=True)]), TWO, Seating.default(2))
    without = seating_from_deal(view(dealt()), TWO, Seating.default(2))
    assert all(set(own) <= set(more) for own, more in zip(without.dealt, found.dealt, strict=True))


@pytest.mark.parametrize("drift", [(0, -1, 1500, 1, 0, -400), (0, 1, 400, -1, 0, 1500)])
def test_the_first_name_sits_at_the_bottom_though_the_camera_seemed_to_turn_before_the_deal(drift):
    turned = replace(view(dealt(), 1), drift=drift)
    seating = seating_from_deal(turned, TWO, Seating.default(2))
    first, second = (point_of(seat, turned) for seat in seating.seats)
    assert first[1] > second[1]
