"""One call at a time: when it stands, when it falls, when it waits and when the table is asked."""

import math
from dataclasses import replace

import pytest

from companion.game.cards import Rank
from companion.game.facts import HeldUp
from companion.game.piles import Doubt
from companion.game.seating.finding import seating_from_deal
from companion.game.table import Lies, Taking
from tests.game import tables
from tests.game.tables import (
    FOUR,
    PLACES,
    TEAMS,
    THREE,
    TWO,
    finished,
    hand,
    hidden,
    middle_row,
    pile,
    with_first,
)
from tests.game.watching import WatchedGame as Game

DONE = finished()
BOBS = DONE[6:]
FIRST, SECOND = PLACES[2][:2]
BESIDE = (350, 700)
ACES = "AS AH AD AC"
ARM = hand(FIRST)
ELBOW = hand((660, 1050))
SQUARED = with_first(DONE, "AS")
WRONG = with_first(DONE, "AS AH AD KC")
ACE_IN_THE_MIDDLE = [*middle_row()[:3], pile((1170, 540), "AH")]


def lands(at, cards=ACES, place=FIRST):
    return [pile(place, cards, since=at, not_up_at=at - 0.1), *DONE[1:]]


@pytest.mark.parametrize("line_up", [TWO, THREE, FOUR, TEAMS])
def test_a_call_with_every_pile_four_of_a_kind_wins(line_up):
    last = line_up.players[-1]
    game = Game(line_up).show(finished(line_up), 2).call(last, 1.0)
    assert (game.decisions, game.winner) == (["upheld"], last)


def test_finished_piles_win_nothing_without_a_call():
    assert Game().show(DONE, 3).end().winner is None


def test_one_wrong_card_rejects_the_call_and_is_named_and_ringed():
    game = Game().call("Ann", 1).show(with_first(DONE, "6S 6H 6D 9C"), 2)
    assert game.reason == "The nine of clubs does not belong with the sixes."
    assert str(game.finding.proof.card) == "9C"
    assert math.dist(game.finding.proof.ring_at, FIRST) < 65


@pytest.mark.parametrize("cards", [ACES, "AS AH AD KC"])
def test_one_look_proves_nothing_either_way(cards):
    assert Game().call("Ann", 1).show(with_first(DONE, cards, looks=1), 4).decisions == ["waiting"]


def test_a_mismatch_put_right_within_the_grace_was_still_being_laid():
    game = Game().call("Ann", 1).show(with_first(DONE, "AS AH KD"), 1.2)
    assert game.show(with_first(DONE, ACES, since=1.2), 2).winner == "Ann"


def test_a_mismatch_seen_at_the_call_cannot_be_covered_up_and_mended():
    game = Game().call("Ann", 1).show(WRONG, 1.2).show([hidden(WRONG[0]), *DONE[1:]], 3)
    assert game.show(with_first(DONE, ACES, since=3), 6).decisions == ["unclear"]


def test_a_wrong_pile_that_went_under_a_hand_before_the_call_is_put_to_the_table():
    game = Game().show(WRONG, 0.9).call("Ann", 1).show([hidden(WRONG[0]), *DONE[1:]], 3)
    assert game.show(DONE, 6).decisions == ["unclear"]


def test_a_pile_seen_face_down_after_the_shout_makes_the_call_early():
    game = Game().call("Ann", 1).show(with_first(DONE, face_down=True), 2.4).show(DONE, 3)
    assert game.reason == "Too early: one pile was still face down."


@pytest.mark.parametrize(
    ("at", "decision", "counts_from"),
    [(1.4, "upheld", 1), (1.8, "upheld", 1.8), (2.5, "rejected", 1)],
)
def test_the_last_pile_may_land_during_the_shout_and_no_later(at, decision, counts_from):
    game = Game().call("Ann", 1).show(DONE[1:], at).show(lands(at), 4)
    assert (game.decisions, game.referee.rulings[0].counts_from) == ([decision], counts_from)


def test_a_remembered_face_down_pile_is_not_a_seen_one():
    game = Game().call("Ann", 1).show(with_first(DONE, face_down=True, seen=False), 6, covered=ARM)
    assert game.decisions == ["waiting"]
    assert game.show(with_first(DONE, ACES, since=6, not_up_at=0.5), 7).winner == "Ann"


def test_hands_come_off_a_missing_pile_before_any_other_is_asked_for():
    game = Game().call("Ann", 1).show(SQUARED[:1] + DONE[2:], 3.5, covered=hand(SECOND))
    assert game.reason == "Hands off, so that the camera can see every pile."
    assert game.show(SQUARED, 5.5).reason == "Fan your first pile."


def test_a_hand_that_stays_does_not_hold_up_the_other_piles_for_long():
    game = Game().call("Ann", 1).show(SQUARED[:1] + DONE[2:], 8, covered=hand(SECOND))
    assert game.reason == "Fan your first pile."


def test_a_pile_that_lay_in_two_places_at_the_call_is_not_upheld_once_it_is_joined():
    split = [*with_first(DONE, "AS AH AD"), pile((360, 1040), "AC")]
    game = Game().call("Ann", 1).show(split, 3).show(DONE, 5)
    assert "upheld" not in game.decisions


def test_a_pile_that_cannot_be_found_proves_nothing():
    game = Game().call("Ann", 1).show(DONE[1:], 4)
    assert (game.decisions, game.reason) == (
        ["waiting"],
        "The camera can find only 5 of the 6 piles.",
    )
    assert game.show(DONE[1:], 32).decisions == ["unclear"]


def test_a_pile_that_comes_up_late_behind_an_arm_makes_the_call_early():
    game = Game().call("Ann", 1).show(DONE[1:], 3, covered=ELBOW).show(lands(3), 4)
    assert game.reason == "Too early: a pile came up after the call."


def test_a_squared_pile_keeps_its_card_when_the_middle_is_pushed_against_it():
    [ace] = SQUARED[0].pile.cards
    heap = pile((960, 540), "KS KH KD AS", since=1)
    seen = [replace(s, seen=ace) if s.seen.card == ace.card else s for s in heap.sightings]
    heap = replace(heap, sightings=tuple(seen))
    game = tables.Game().show(SQUARED, 0.9).call("Ann", 1)
    game.show([hidden(SQUARED[0]), *DONE[1:]], 3, middle=[heap])
    assert game.show(DONE, 5).winner == "Ann"


def test_a_card_of_hers_that_is_grouped_with_the_middle_accuses_nobody():
    heap = pile((960, 540), "KS KH KD AH", doubt=Doubt.CROWDED)
    *kings, ace = heap.pile.cards
    heap = replace(heap, pile=replace(heap.pile, cards=(*kings, replace(ace, index_at=FIRST))))
    game = tables.Game().call("Ann", 1).show(DONE[1:], 3, covered=ARM, middle=[heap])
    assert "rejected" not in game.show(DONE, 5).decisions


def test_a_late_pile_proves_nothing_while_others_cannot_be_found():
    game = Game().call("Ann", 1).show(DONE[3:], 3).show([lands(3)[0], *DONE[3:]], 4)
    assert game.decisions == ["waiting"]


def test_a_fifth_card_of_the_middle_is_not_fetched_as_if_it_were_her_squared_pile():
    game = Game().call("Ann", 1).show([pile((960, 700), "AH"), *DONE[1:]], 3, covered=ARM)
    game.show(DONE[1:], 4, covered=ARM).show(with_first(DONE, ACES, since=4), 5)
    assert "upheld" not in game.decisions


def test_shouting_and_then_taking_the_last_card_is_caught():
    game = Game().call("Ann", 1).show(DONE[1:], 2, covered=ARM, middle=ACE_IN_THE_MIDDLE)
    game.show(DONE[1:], 3, covered=ARM).show(with_first(DONE, ACES, since=3), 4)
    assert game.reason == "The ace of hearts was still in the middle."
    assert 1.5 < game.finding.at < 2 and math.dist(game.finding.proof.ring_at, (1170, 540)) < 65


def test_a_pile_that_is_seen_as_two_does_not_let_a_cheat_off():
    twice = [pile(FIRST, "AS AD AC"), pile(BESIDE, "AC"), *DONE[1:]]
    game = Game().call("Ann", 1).show(twice, 3, middle=ACE_IN_THE_MIDDLE)
    assert game.reason == "The ace of hearts was still in the middle."


def test_a_card_taken_within_the_grace_was_taken_in_time():
    game = Game().call("Ann", 1).show(DONE[1:], 1.4, covered=ARM, middle=ACE_IN_THE_MIDDLE)
    assert game.show(DONE[1:], 2, covered=ARM).show(DONE, 3).winner == "Ann"


def test_a_squared_pile_cannot_be_mended_from_the_middle_while_it_is_fanned():
    game = Game().call("Ann", 1).show(SQUARED, 2, middle=ACE_IN_THE_MIDDLE, covered=ELBOW)
    assert game.show(DONE, 4).decisions == ["rejected"]


def test_a_squared_pile_is_false_while_a_card_of_its_rank_is_in_the_middle():
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=ACE_IN_THE_MIDDLE)
    assert game.decisions == ["rejected"]


def test_a_card_in_the_middle_that_is_no_longer_read_for_sure_accuses_nobody():
    *kings, ace = ACE_IN_THE_MIDDLE
    game = tables.Game().call("Ann", 1)
    for tenths in range(1, 40):
        doubted = tuple(replace(s, doubted_s=max(0, tenths / 10 - 1)) for s in ace.sightings)
        game.show(SQUARED, tenths / 10, middle=[*kings, replace(ace, sightings=doubted)])
    assert game.decisions == ["waiting"]


def test_a_loose_card_is_not_taken_for_the_pile_that_a_hand_is_hiding():
    table, middle = [pile(BESIDE, "KC"), *DONE[1:]], middle_row()[:3]
    game = Game().call("Ann", 1).show(table, 4, middle=middle, covered=ARM)
    assert game.show([DONE[0], *table], 5, middle=middle).winner == "Ann"


def test_a_rivals_pile_is_still_the_rivals_wherever_it_slides():
    stolen = [pile(FIRST, "7S 7H 7D 7C", id=1), *DONE[1:6], *DONE[7:]]
    game = Game().show(DONE[1:], 2).show(stolen, 3).call("Ann", 3).show(stolen, 5)
    assert game.end().decisions == ["unclear"]
    assert Game().show(DONE[1:], 2).show(stolen, 3).call("Bob", 3).show(stolen, 4).winner == "Bob"


def test_a_pile_fanned_earlier_and_then_squared_wins_at_once():
    game = Game().show(DONE, 1).show(SQUARED, 3).call("Ann", 3).show(SQUARED, 3.1)
    assert game.winner == "Ann"


def test_a_middle_card_thrown_against_a_squared_pile_accuses_nobody():
    middle = middle_row()[:3]
    stray = pile((FIRST[0] + 20, FIRST[1] - 110), "KC")
    game = Game().show(SQUARED, 2).call("Ann", 2).show([stray, *SQUARED], 5, middle=middle)
    assert game.decisions == ["waiting"]
    assert game.show([stray, *DONE], 6, middle=middle).winner == "Ann"


def test_a_middle_card_cannot_complete_a_wrong_pile_by_being_thrown_against_it():
    game = Game().call("Ann", 1).show(with_first(DONE, f"{ACES} KC"), 4, middle=middle_row()[:3])
    assert game.winner is None


@pytest.mark.parametrize("clutter", [{"face_down": True}, {"cards": "KS QH"}])
def test_a_spare_thing_at_a_seat_accuses_nobody_while_a_hand_hides_the_last_pile(clutter):
    table = [*DONE, pile(BESIDE, **clutter)]
    middle = middle_row()[1:]
    game = Game().show(table[1:], 1, middle=middle).call("Ann", 1)
    assert game.show(table[1:], 3, covered=ARM, middle=middle).decisions == ["waiting"]


def test_a_card_box_beside_a_full_set_is_nobodys_pile():
    assert Game().call("Ann", 1).show([*DONE, pile(BESIDE, face_down=True)], 2).winner == "Ann"


def test_the_reveal_asks_for_each_squared_pile_in_turn():
    both = [SQUARED[0], pile(SECOND, "2S"), *DONE[2:]]
    game = Game().call("Ann", 1).show(both, 2)
    assert (game.reason, game.finding.reveal.done) == ("Fan your first pile.", 0)
    game.show([DONE[0], *both[1:]], 3)
    reveal = game.finding.reveal
    assert (game.reason, reveal.done, reveal.of) == ("Fan your second pile.", 1, 2)
    assert game.show([SQUARED[0], *DONE[1:]], 4).winner == "Ann"


def test_piles_are_counted_from_the_players_own_left():
    game = Game().call("Bob", 1).show([*DONE[:-1], pile(PLACES[2][-1], "QS")], 2)
    assert game.reason == "Fan your first pile."


def test_a_squared_bad_pile_is_caught_when_it_is_fanned():
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle_row()[:3])
    assert game.show(WRONG, 4, middle=middle_row()[:3]).decisions == ["rejected"]


@pytest.mark.parametrize(("cards", "decision"), [(ACES, "upheld"), ("AS AH AD 9C", "rejected")])
def test_a_pile_held_up_to_the_lens_is_judged_as_the_one_that_was_lifted(cards, decision):
    game = Game().call("Ann", 1).show(SQUARED[:8], 3).show(DONE[1:8], 4)
    assert game.show(DONE[1:8], 5, held=(pile((960, 500), cards, id=7),)).decisions == [decision]


def too_far(*piles):
    return [pile(each.pile.centre, doubt=Doubt.TOO_FAR) for each in piles]


def test_an_unread_pile_held_up_is_the_callers_though_it_hides_a_rivals():
    anns, bobs = too_far(DONE[0], DONE[6])
    game = Game().call("Ann", 1).show([anns, bobs, *DONE[1:6]], 3)
    game.show([hidden(anns), bobs, *DONE[1:6]], 4)
    game.show([hidden(anns), hidden(bobs), *DONE[1:6]], 5, held=(pile((960, 500), ACES, id=7),))
    assert (game.winner, game.tally.proven(1)) == ("Ann", 0)


def test_an_unread_pile_that_a_rival_lifted_proves_nothing_for_the_caller():
    anns, bobs = too_far(DONE[0], DONE[6])
    game = Game().call("Ann", 1).show([anns, bobs, *DONE[1:6]], 3)
    game.show([hidden(anns), *DONE[1:6]], 5, held=(pile((960, 500), ACES, id=7),))
    assert (game.decisions, game.tally.proven(1)) == (["waiting"], 1)


def test_with_two_calls_waiting_a_fan_proves_no_unread_pile_that_it_merely_hides():
    anns, bobs = too_far(DONE[0], DONE[6])
    game = Game().call("Ann", 1).call("Bob", 1.5).show([anns, bobs, *DONE[1:6], *DONE[7:]], 3)
    under = [hidden(anns), hidden(bobs), *DONE[1:6], *DONE[7:]]
    assert game.show(under, 5, held=(pile((960, 500), ACES, id=7),)).winner is None


def test_a_side_whose_piles_have_all_shown_a_card_has_no_other_to_hold_up():
    [seeming] = too_far(pile(BESIDE, id=9))
    game = Game().call("Ann", 1).show([seeming, *SQUARED[:6]], 3)
    fan = pile((960, 500), "QS QH QD QC", id=7)
    assert game.show([hidden(seeming), *SQUARED[:6]], 5, held=(fan,)).winner is None


def test_a_fan_in_play_before_the_call_proves_no_unread_pile_that_it_hides():
    [anns] = too_far(DONE[0])
    game = Game().call("Ann", 5).show([anns, *DONE[1:]], 3)
    game.show([hidden(anns), *DONE[1:]], 4, held=(pile((960, 500), ACES, id=7),))
    assert game.show([anns, *DONE[1:]], 8).decisions == ["waiting"]


@pytest.mark.parametrize(("discarded", "decision"), [(False, "upheld"), (True, "rejected")])
def test_four_of_a_kind_seen_in_the_hand_is_proven_when_it_is_laid_squared(discarded, decision):
    middle = ACE_IN_THE_MIDDLE if discarded else None
    game = Game().show(DONE[1:], 2, held=(pile((960, 500), ACES, id=7),))
    game.show(DONE[1:], 3, middle=middle).call("Ann", 4).show(lands(3, "AS"), 7, middle=middle)
    assert game.decisions == [decision]


@pytest.mark.parametrize(("put_back", "decision"), [(False, "unclear"), (True, "upheld")])
def test_a_pile_that_came_as_a_rivals_unread_one_went_may_be_the_rivals(put_back, decision):
    [bobs] = too_far(DONE[6])
    rest = [*DONE[1:6], *DONE[7:]]
    game = Game().show([bobs, *rest], 2).show(rest, 3)
    game.show([lands(3)[0], *rest, *[bobs] * put_back], 8).call("Ann", 4)
    assert game.decisions == [decision]


@pytest.mark.parametrize(("is_read", "decision"), [(False, "unclear"), (True, "upheld")])
def test_a_pile_fanned_after_a_swap_in_an_unread_middle_may_be_mended(is_read, decision):
    middle = middle_row() if is_read else too_far(*middle_row())
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle)
    game.show(SQUARED, 4, middle=[*map(hidden, middle)], covered=hand((960, 540)))
    last = replace(middle[3], pile=replace(middle[3].pile, centre=(1180, 545)))
    game.show(SQUARED, 4.5, middle=[*middle[:3], last])
    assert game.show(DONE, 7, middle=[*middle[:3], last]).decisions == [decision]


def test_a_fan_that_hides_an_unread_middle_on_its_way_to_the_lens_is_no_reach():
    middle = too_far(*middle_row())
    under = {"middle": [*map(hidden, middle)], "covered": hand((960, 540))}
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle).show(DONE[1:], 3.5, **under)
    assert game.show(DONE[1:], 5, held=(pile((960, 500), ACES, id=7),), **under).winner == "Ann"


def test_a_middle_card_that_was_lost_under_a_held_fan_does_not_spoil_it():
    game = Game().show(SQUARED, 2).call("Ann", 2).show(SQUARED, 4)
    under = [*map(hidden, middle_row())]
    game.show(DONE[1:], 5, middle=under, held=(pile((960, 500), "AS AH AD KC", id=7),))
    assert game.decisions == ["waiting"]
    assert game.show(DONE[1:], 6, held=(pile((960, 500), ACES, id=7),)).decisions == ["upheld"]


def test_a_middle_card_that_shows_past_a_held_fan_is_not_in_it():
    fan, king = pile((960, 500), ACES, id=7), middle_row()[1]
    cards = replace(fan.pile, cards=fan.pile.cards + king.pile.cards, doubt=Doubt.CROWDED)
    held = replace(fan, pile=cards)
    game = Game().call("Ann", 1).show(SQUARED, 3).show(DONE[1:], 4, held=(held,))
    assert game.winner == "Ann"


def test_four_of_a_kind_held_up_proves_no_pile_that_was_never_laid():
    game = Game().call("Ann", 1).show(DONE[1:], 5, held=(pile((960, 500), ACES, id=7),))
    assert game.winner is None


@pytest.mark.parametrize("top", [{"cards": "AS"}, {"doubt": Doubt.UNREAD}])
def test_lifting_a_face_up_pile_to_fan_it_does_not_make_the_call_early(top):
    game = Game().call("Ann", 1).show(with_first(DONE, **top), 2).show(DONE[1:], 4)
    assert game.show(lands(4, place=BESIDE), 5).winner == "Ann"


@pytest.mark.parametrize("seen", [{"cards": ACES}, {"cards": "AS"}, {"doubt": Doubt.UNREAD}])
def test_cards_glimpsed_in_a_hand_at_the_call_were_not_down(seen):
    game = Game().show(DONE[1:], 1).call("Ann", 1)
    game.show([pile(BESIDE, not_up_at=0.9, **seen), *DONE[1:]], 1.4, covered=hand(BESIDE))
    assert game.show(DONE[1:], 3).show(lands(3), 4).decisions == ["rejected"]


def test_a_pile_first_found_long_after_the_call_where_no_hand_was_is_not_vouched_for():
    game = Game().call("Ann", 1).show(DONE[1:], 4, unsure=[FIRST]).show(DONE, 7)
    assert game.decisions == ["unclear"]


@pytest.mark.parametrize("hidden_s", [4.5, 1])
def test_a_hand_is_a_hand_however_long_it_lies_still(hidden_s):
    game = Game().call("Ann", 5).show(DONE[1:], hidden_s).show(DONE[1:], 8, covered=ARM)
    assert game.show(DONE, 9).decisions == ["upheld"]


def test_a_pile_fanned_after_an_unread_card_has_left_the_middle_may_be_mended():
    middle = [*middle_row()[:3], *too_far(middle_row()[3])]
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle).show(SQUARED, 4, middle=middle[:3])
    assert game.show(DONE, 7, middle=middle[:3]).decisions == ["unclear"]


def test_a_fan_held_at_the_pictures_edge_is_not_down_though_no_hand_shows():
    game = Game().show(DONE[1:], 1).call("Ann", 1)
    for step in range(20):
        game.show([pile((660 + step % 2 * 8, 1040), ACES, id=1), *DONE[1:]], 1.05 + step / 10)
    assert game.show([pile(FIRST, ACES, id=1), *DONE[1:]], 4).decisions == ["rejected"]


def test_where_the_camera_can_barely_read_one_back_may_be_a_box_beside_a_pile_that_it_missed():
    dim = [pile(at, doubt=Doubt.TOO_FAR) for at in PLACES[2][1:6]]
    game = Game().call("Ann", 1).show([pile(BESIDE, face_down=True), *dim, *BOBS], 8)
    assert game.decisions == ["waiting"]


def test_a_card_box_is_not_blamed_while_the_pile_that_a_hand_has_just_left_is_read():
    rest, box = DONE[1:], pile(BESIDE, face_down=True)
    game = Game().call("Ann", 1).show([box, *rest], 4, covered=ARM)
    game.show([box, *rest], 4.2, unsure=[FIRST])
    assert game.show([box, *DONE], 6).decisions == ["upheld"]


def test_a_back_that_was_not_recognised_is_not_a_face_up_pile():
    game = Game().call("Ann", 1).show(with_first(DONE), 2.6)
    assert game.show(DONE[1:], 3, covered=ARM).show(DONE, 4).decisions == ["rejected"]


def test_lifting_one_pile_buys_no_time_for_another():
    game = Game().call("Ann", 1).show(DONE[1:], 2, covered=ELBOW).show(DONE[2:], 3, covered=ELBOW)
    late = [pile(FIRST, ACES, not_up_at=2.9), pile((520, 900), "2S 2H 2D 2C", not_up_at=2.9)]
    assert game.show(late + DONE[2:], 4).decisions == ["rejected"]


def test_a_pile_that_comes_off_an_unseen_stack_is_not_accused_of_arriving():
    game = Game().call("Ann", 1).show([SQUARED[0], *DONE[2:]], 3).show(DONE[2:], 4)
    game.show(
        [pile(BESIDE, ACES, not_up_at=3.9), pile(SECOND, "2S 2H 2D 2C", not_up_at=3.9), *DONE[2:]],
        7,
    )
    assert game.decisions == ["unclear"]


def test_a_pile_that_lay_squared_against_another_is_not_accused_of_arriving():
    stack = pile(SECOND, "2S 2H 2D 2C AS")
    game = Game().show(DONE[1:], 2).call("Ann", 3).show([stack, *DONE[2:]], 5).show(DONE[1:], 6)
    assert game.show(lands(6), 9).decisions == ["unclear"]


def test_a_pile_may_have_come_off_one_that_was_hidden_since_the_call():
    under = [hidden(DONE[1]), *DONE[2:]]
    game = Game().show(DONE[1:], 2).call("Ann", 3).show(under, 6)
    assert game.show([lands(6)[0], *under], 9).decisions == ["unclear"]


def test_a_wrong_card_among_unread_ones_accuses_nobody():
    partly_read = with_first(DONE, "AS AH KC", doubt=Doubt.UNREAD)
    assert Game().call("Ann", 1).show(partly_read, 4).decisions == ["waiting"]


def test_a_pile_stacked_late_on_another_is_not_upheld():
    game = Game().call("Ann", 1).show(DONE[1:], 3).show([pile(SECOND, ACES, since=3), *DONE[2:]], 6)
    assert game.decisions == ["unclear"]


def test_two_piles_that_touched_may_be_moved_apart():
    heap = pile(FIRST, f"{ACES} 2S 2H 2D 2C", doubt=Doubt.CROWDED)
    game = Game().call("Ann", 1).show([heap, *DONE[2:]], 3)
    apart = [pile(FIRST, ACES, since=3), pile(SECOND, "2S 2H 2D 2C", not_up_at=2.8)]
    assert game.show(apart + DONE[2:], 4).winner == "Ann"


def test_piles_gathered_before_one_was_read_freeze_the_picture():
    game = Game().call("Ann", 1).show(SQUARED, 2).show([pile(BESIDE, "AS 2H 3D 9C"), *BOBS], 3)
    assert (game.decisions, game.finding.at < 2) == (["unclear"], True)
    assert game.show(DONE, 5).decisions == ["unclear"]


@pytest.mark.parametrize("how", ["no frames", "black frames"])
def test_a_picture_that_comes_back_long_after_the_call_settles_nothing(how):
    game = Game().show(DONE[1:], 1).call("Ann", 1.5)
    game.no_frames(11) if how == "no frames" else game.show([], 11, blind=True)
    assert game.decisions == ["unclear"]
    assert game.show(DONE, 13).decisions == ["unclear"]


def test_a_short_gap_in_the_video_does_not_shelter_a_late_pile():
    game = Game().call("Ann", 1).show(DONE[1:], 1.2).no_frames(3)
    assert game.show(with_first(DONE, ACES, since=3, not_up_at=1.1), 6).decisions == ["unclear"]


def test_a_card_read_in_two_places_neither_wins_nor_accuses():
    game = Game().call("Ann", 1).show(DONE, 4, middle=ACE_IN_THE_MIDDLE)
    assert game.decisions == ["waiting"]
    assert "two places" in game.reason


def test_four_of_a_kind_in_the_middle_is_nobodys():
    assert Game().call("Ann", 1).show(DONE[1:], 3, middle=[pile((960, 600), ACES)]).winner is None


def test_an_empty_picture_accuses_nobody():
    assert Game().call("Ann", 1).show([], 3, middle=[]).end().decisions == ["unclear"]


@pytest.mark.parametrize(("at", "decision"), [(1.9, "upheld"), (2.0, "upheld"), (9.0, "unclear")])
def test_the_last_frame_speaks_only_for_a_call_just_after_it(at, decision):
    assert Game().call("Ann", at).show(DONE, 2).end().decisions == [decision]


def test_a_mismatch_in_the_last_frame_rejects():
    assert Game().call("Ann", 1.9).show(WRONG, 2).end().decisions == ["rejected"]


@pytest.mark.parametrize(("seat_y", "decision"), [(0, "upheld"), (1080, "unclear")])
def test_an_unread_card_taken_from_the_middle_counts_against_the_arm_that_took_it(seat_y, decision):
    middle = [*middle_row()[:3], *too_far(middle_row()[3])]
    arm = [(1170, 540 + (seat_y - 540) * n / 8) for n in range(9)]
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle)
    game.show(SQUARED, 3.5, middle=middle, covered=arm).show(SQUARED, 4, middle=middle[:3])
    assert game.show(DONE, 7, middle=middle[:3]).decisions == [decision]


@pytest.mark.parametrize(("seat_y", "decision"), [(0, "waiting"), (1080, "rejected")])
def test_a_wrong_fan_is_the_pile_behind_the_arm_that_holds_it(seat_y, decision):
    [far] = too_far(DONE[0])
    fan = pile((960, 540), "AS AH AD 9C", id=7)
    arm = [(960, 540 + (seat_y - 540) * n / 8) for n in range(9)]
    game = Game().call("Ann", 1).show([far, *DONE[1:8]], 3, middle=[])
    game.show([hidden(far), *DONE[1:8]], 3.5, middle=[])
    game.show([hidden(far), *DONE[1:8]], 5.5, middle=[], held=(fan,), covered=arm)
    assert game.decisions == [decision]


@pytest.mark.parametrize(
    ("on_its_way", "at_its_place", "decision"),
    [((), (), "unclear"), ((), ARM, "unclear"), ([(x, y - 130) for x, y in ARM], ARM, "upheld")],
)
def test_a_pile_that_comes_across_the_table_is_hers_only_if_a_hand_brings_it(
    on_its_way, at_its_place, decision
):
    passing = pile((FIRST[0], FIRST[1] - 130), ACES, looks=1)
    game = Game().show(DONE[1:], 2).show([passing, *DONE[1:]], 2.1, covered=on_its_way)
    game.show(DONE, 2.3, covered=at_its_place).show(DONE, 3)
    assert game.call("Ann", 3).show(DONE, 7).decisions == [decision]


def test_a_pile_that_may_have_slid_from_a_rival_accuses_nobody_of_laying_it_late():
    passing = pile((FIRST[0], FIRST[1] - 130), ACES, looks=1)
    game = Game().call("Ann", 1).show(DONE[1:], 2.8).show([passing, *DONE[1:]], 2.9)
    assert game.show(DONE, 3.1).show(DONE, 7).decisions == ["unclear"]


@pytest.mark.parametrize(("discarded", "winner"), [(False, None), (True, "Ann")])
def test_four_that_last_lay_as_a_rivals_pile_come_to_her_only_through_the_middle(discarded, winner):
    game, rest = Game(), [*DONE[1:6], *DONE[7:]]
    game.owners.seating = seating_from_deal(tables.view(tables.dealt()), TWO, game.owners.seating)
    sevens, back = DONE[6], pile(DONE[6].pile.centre, face_down=True)
    middle = [*middle_row()[:3], pile((1170, 540), "7H")] if discarded else None
    game.show([sevens, *rest], 2).show([back, *rest], 4, middle=middle).show([back, *rest], 6)
    [anns] = too_far(DONE[0])
    game.show([anns, back, *rest], 9).call("Ann", 9).show([anns, back, *rest], 11)
    game.show([back, *rest], 13, held=(pile((960, 500), "7S 7H 7D 7C", id=7),))
    assert game.winner == winner


@pytest.mark.parametrize(
    ("left_behind", "decision"),
    [([], "unclear"), ([pile(PLACES[2][6], face_down=True)], "upheld")],
    ids=["his place is bare", "he has turned it down"],
)
def test_a_pile_under_a_resting_hand_may_be_one_that_left_a_rival(left_behind, decision):
    game, rest = Game(), [*DONE[1:6], *DONE[7:]]
    game.owners.seating = seating_from_deal(tables.view(tables.dealt()), TWO, game.owners.seating)
    game.show([*too_far(DONE[6]), *rest], 6, covered=ARM).call("Ann", 7)
    game.show([*left_behind, *rest], 9, covered=ARM).show([DONE[0], *left_behind, *rest], 13)
    assert game.decisions == [decision]


def test_an_unread_pile_of_hers_that_has_gone_does_not_vouch_for_one_that_slides_in():
    [seeming] = too_far(pile((FIRST[0] + 20, FIRST[1] - 170)))
    passing = pile((FIRST[0] - 130, FIRST[1]), ACES, looks=1)
    game = Game().show([seeming, *DONE[1:]], 2).show(DONE[1:], 4)
    game.show([passing, *DONE[1:]], 4.1).show(DONE, 5)
    assert game.call("Ann", 5).show(DONE, 9).decisions == ["unclear"]


def test_a_pile_that_is_lost_track_of_was_still_down_in_time():
    aces, twos = too_far(*DONE[:2])
    game = Game().call("Ann", 1).show([aces, twos, *DONE[2:]], 3).show([twos, *DONE[2:]], 19)
    game.show([hidden(twos), *DONE[2:]], 19.5)
    for n, cards in enumerate((ACES, "2S 2H 2D 2C")):
        game.show([hidden(twos), *DONE[2:]], 21 + n, held=(pile((960, 700), cards, id=7),))
    assert game.winner == "Ann"


def test_a_wrong_fan_is_hers_though_the_camera_has_made_a_pile_too_many():
    [seeming] = too_far(pile(BESIDE))
    game = Game().call("Ann", 1).show([seeming, *SQUARED[:8]], 3).show([seeming, *DONE[1:8]], 4)
    game.show([seeming, *DONE[1:8]], 5, held=(pile((960, 500), "AS AH AD 9C", id=7),))
    assert game.decisions == ["rejected"]


@pytest.mark.parametrize("lifted_at", [2.5, 5])
def test_a_fan_that_a_rival_held_at_the_call_is_not_the_pile_that_went_from_sight(lifted_at):
    table, fan = [*too_far(DONE[0]), *DONE[1:8]], pile((960, 500), "AS AH AD 9C", id=7)
    game = Game().show(table, min(3, lifted_at)).show(table[lifted_at < 3 :], 3.1).call("Ann", 3)
    game.show(table[lifted_at < 3 :], 4.5, held=(fan,)).show(table[lifted_at < 3 :], 5.5)
    assert game.show(table[1:], 6).show(table[1:], 8, held=(fan,)).decisions == ["waiting"]


def test_a_wrong_fan_is_hers_while_the_card_that_it_lacks_is_in_the_middle():
    middle, fan = ACE_IN_THE_MIDDLE, pile((960, 300), "AS AC AD 9C", id=7)
    game = Game().call("Ann", 1).show(SQUARED, 3, middle=middle, covered=ELBOW)
    game.show(DONE[1:], 4, middle=middle, covered=ELBOW)
    assert game.show(DONE[1:], 5, middle=middle, held=(fan,)).decisions == ["rejected"]


def test_another_pile_is_asked_for_when_she_answers_with_one_that_is_proven():
    table = [*too_far(*DONE[:2]), *DONE[2:]]
    game = Game().call("Ann", 1).show(table, 3)
    assert game.reason == "Hold your first pile up to the camera."
    threes = pile((960, 500), "3S 3H 3D 3C", id=7)
    game.show([*table[:2], *table[3:]], 4, held=(threes,))
    assert game.reason == "Hold your second pile up to the camera."


def test_another_pile_is_asked_for_when_one_is_not_shown_at_all():
    table = [*too_far(*DONE[:2]), *DONE[2:]]
    game = Game().call("Ann", 1).show(table, 4)
    assert game.reason == "Hold your first pile up to the camera."
    assert game.show(table, 10).reason == "Hold your first pile up, with no finger on a corner."
    assert game.show(table, 14).reason == "Hold your second pile up to the camera."


def test_a_later_call_has_its_own_time_to_be_shown():
    bobs = [*DONE[6:-1], pile(PLACES[2][-1], "QS")]
    middle = middle_row()[:3]
    game = Game().call("Ann", 1).call("Bob", 2).show([*SQUARED[:6], *bobs], 25, middle=middle)
    assert game.show([*WRONG[:6], *bobs], 40, middle=middle).decisions == ["rejected", "waiting"]
    assert game.show([*WRONG[:6], *BOBS], 41, middle=middle).winner == "Bob"


def test_an_unread_pile_is_one_pile_however_often_it_is_put_back():
    game, rest = Game().call("Ann", 1), DONE[1:]
    for turn, dx in enumerate((0, 60, 30, 2)):
        [far] = too_far(pile((FIRST[0] + dx, FIRST[1])))
        game.show([far, *rest], 8 * turn + 6).show(rest, 8 * turn + 8)
        assert len(game.tally.of(0)) == 6
    assert game.tally.of(0)[0].first_seen == 0


def test_cards_that_showed_for_a_moment_at_a_rivals_place_give_her_no_claim_to_a_pile():
    [glimpsed] = too_far(DONE[6])
    rest = [*DONE[1:6], *DONE[7:]]
    game = Game().show(rest, 2).show([glimpsed, *rest], 2.3).show(rest, 3)
    assert game.show([lands(3)[0], *rest], 8).call("Ann", 4).winner == "Ann"


def test_a_pile_that_was_under_another_was_down_when_that_was_laid():
    others = DONE[2:]
    game = Game().call("Ann", 1).show([SQUARED[0], *others], 3).show(others, 4, covered=ARM)
    game.show([pile(FIRST, "2S"), *others], 5)
    game.show([pile(FIRST, "2S"), pile(SECOND, ACES), *others], 6)
    assert game.show([pile(FIRST, "2S 2H 2D 2C"), pile(SECOND, ACES), *others], 8).winner == "Ann"


@pytest.mark.parametrize(("place", "decision"), [(FIRST, "rejected"), (BESIDE, "waiting")])
def test_a_back_put_down_on_a_dealt_place_is_her_pile_even_far_from_the_camera(place, decision):
    game, rest = Game().call("Ann", 4), [*too_far(*DONE[1:6]), *BOBS]
    game.owners.seating = seating_from_deal(tables.view(tables.dealt()), TWO, game.owners.seating)
    game.show(rest, 2).show([pile(place, face_down=True), *rest], 7, covered=ELBOW)
    assert game.decisions == [decision]


def test_a_late_pile_that_is_held_up_is_not_let_off_by_a_pile_too_many():
    seeming, late = too_far(pile(BESIDE), DONE[0])
    rest = [seeming, *DONE[1:8]]
    game = Game().call("Ann", 1).show(rest, 4).show([late, *rest], 6).show(rest, 7)
    assert game.show(rest, 8, held=(pile((960, 500), ACES, id=7),)).winner is None


def test_an_unread_pile_that_is_put_back_is_not_new_for_showing_a_card_from_the_middle():
    [far], rest, three = too_far(DONE[0]), DONE[1:], middle_row()[:3]
    game = Game().show(rest, 1, middle=ACE_IN_THE_MIDDLE).show(rest, 2, middle=three)
    game.call("Ann", 3).show([far, *rest], 6, middle=three).show(rest, 8, middle=three)
    assert game.show(lands(8), 10, middle=three).winner == "Ann"


@pytest.mark.parametrize(("seen_s", "winner"), [(0.3, "Ann"), (2, None)])
def test_a_card_misread_for_a_moment_does_not_undo_four_that_were_held_up(seen_s, winner):
    unread, rest, three = too_far(*DONE[:2]), DONE[2:8], middle_row()[:3]
    game = Game().call("Ann", 1).show([*unread, *rest], 3, middle=three)
    game.show([unread[1], *rest], 4, middle=three, held=(pile((960, 800), ACES, id=7),))
    game.show([*unread, *rest], 6, middle=three)
    game.show([*unread, *rest], 6 + seen_s, middle=ACE_IN_THE_MIDDLE)
    assert game.show([unread[0], *DONE[1:8]], 10, middle=three).winner == winner


def test_a_wrong_fan_accuses_even_if_an_unread_card_left_the_middle_after_the_call():
    middle, rest = [*middle_row()[:3], *too_far(middle_row()[3])], DONE[1:8]
    arm = [(1170, 540 + 540 * n / 8) for n in range(9)]
    game = Game().call("Ann", 1).show(rest, 3, middle=middle, covered=ARM)
    game.show(rest, 3.5, middle=middle, covered=[*arm, *ARM]).show(rest, 5, middle=middle[:3])
    game.show([SQUARED[0], *rest], 7, middle=middle[:3]).show(rest, 7.5, middle=middle[:3])
    fan = pile((960, 800), "AS AH AD 9C", id=7)
    assert "does not belong" in game.show(rest, 9, middle=middle[:3], held=(fan,)).reason


@pytest.mark.parametrize(("back_at", "decision"), [(5, "upheld"), (7, "unclear")])
def test_a_doubt_that_is_cleared_up_at_once_is_not_put_to_the_table(back_at, decision):
    game, taking = tables.Game().call("Ann", 1).show(SQUARED, 3), Taking((960, 540), 2.5)
    fanned = [replace(pile(FIRST, ACES, since=3.5), down_by=0), *DONE[1:]]
    game.show(SQUARED, 3.5, taken=(taking,)).show(fanned, back_at)
    assert game.show(fanned, 8, untaken=(taking,)).decisions == [decision]


def test_a_pile_that_is_lifted_just_after_another_was_lost_has_not_been_gathered_up():
    piles = with_first(finished(FOUR), "AS")
    game = Game(FOUR).call("Ann", 1).show(piles, 3).show([piles[0], *piles[2:]], 4)
    assert game.show(piles[2:], 5).decisions == ["waiting"]
    assert game.show(piles[2:], 8).decisions == ["unclear"]


@pytest.mark.parametrize(("taken_at", "decision"), [(4, "upheld"), (2, "unclear")])
def test_a_pile_whose_last_card_has_just_left_the_middle_is_no_rivals_however_it_came(
    taken_at, decision
):
    passing = pile((FIRST[0], FIRST[1] - 130), ACES, looks=1)
    game = Game().show(DONE[1:], taken_at, middle=ACE_IN_THE_MIDDLE).show(DONE[1:], 5)
    game.show([passing, *DONE[1:]], 5.1).show(DONE, 6)
    assert game.call("Ann", 6).show(DONE, 10).decisions == [decision]


def test_hands_come_off_when_what_is_asked_for_is_never_shown():
    game = Game().call("Ann", 1).show([pile(BESIDE, "KS"), *DONE[1:]], 12, middle=[], covered=ARM)
    assert game.reason == "Hold your first pile up, with no finger on a corner."
    game.show([pile(BESIDE, "KS"), *DONE[1:]], 15, middle=[], covered=ARM)
    assert game.reason == "Hands off, so that the camera can see every pile."


@pytest.mark.parametrize(("is_fresh", "decision"), [(True, "rejected"), (False, "waiting")])
def test_two_backs_accuse_only_while_both_are_still_found(is_fresh, decision):
    one, other = (pile(at, face_down=True) for at in (FIRST, SECOND))

    def view(piles, at):
        now = tables.view(piles, at, middle=[])
        second = tables.still_there(other, at if is_fresh else 0.1)
        return replace(now, piles=(*now.piles, second))

    game = tables.Game().call("Ann", 1)
    game.view = view
    assert game.show([one, *DONE[2:]], 4).decisions == [decision]


def left_its_place(tracked, at):
    return replace(tables.still_there(tracked, at), lies=Lies.AWAY)


@pytest.mark.parametrize(("confidence", "winner"), [(0.85, "Ann"), (0.99, None)])
def test_a_doubtful_glimpse_of_her_card_in_a_rivals_pile_does_not_undo_hers(confidence, winner):
    ace = pile(PLACES[2][6], "AH", id=7, since=2.0)
    [sighting] = ace.sightings
    seen = replace(sighting.seen, confidence=confidence)
    ace = replace(ace, sightings=(replace(sighting, seen=seen),))
    game = tables.Game().call("Ann", 1).show(SQUARED[:6] + BOBS[1:], 2)
    game.show([*SQUARED[:6], ace, *BOBS[1:]], 2.2)
    fan = replace(pile(FIRST, ACES, since=2.2), down_by=0.0)
    game.show([fan, *DONE[1:6], *BOBS[1:]], 7, gone=(left_its_place(ace, 2.1),))
    assert game.winner == winner


@pytest.mark.parametrize(("left_s", "winner"), [(0.1, "Ann"), (1.0, None)])
def test_a_card_is_left_behind_only_if_it_stays_after_its_pile_has_moved_on(left_s, winner):
    game = tables.Game().call("Ann", 1).show(SQUARED, 3)
    fan = replace(pile((210, 640), ACES, since=3.0), came_from=SQUARED[0].id)
    gone = (left_its_place(SQUARED[0], 3.0 + left_s),)
    assert game.show([fan, *DONE[1:]], 7, gone=gone).winner == winner


def test_an_arm_that_never_leaves_delays_the_question_about_a_rivals_pile_only_so_long():
    stolen = [pile(FIRST, "7S 7H 7D 7C", id=1), *DONE[1:6], *DONE[7:]]
    game = Game().show(DONE[1:], 2).show(stolen, 3).call("Ann", 3)
    assert game.show(stolen, 12, covered=ELBOW).decisions == ["waiting"]
    assert game.show(stolen, 18, covered=ELBOW).decisions == ["unclear"]


def test_a_pile_that_is_read_as_two_leaves_room_for_an_unread_one_to_be_held_up():
    [anns] = too_far(DONE[0])
    cards = [str(seen.card) for seen in DONE[1].pile.cards]
    lying = [pile(SECOND, " ".join(cards[:2])), pile(BESIDE, cards[2]), *DONE[2:6]]
    game = Game().call("Ann", 1).show([anns, *lying], 3)
    game.show([hidden(anns), *lying], 5, held=(pile((960, 500), ACES, id=7),))
    assert [fact.rank for fact in game.tally.facts if isinstance(fact, HeldUp)] == [Rank.ACE]


def test_a_fan_that_a_rival_keeps_raising_is_not_a_pile_that_went_meanwhile():
    table, game = [*too_far(DONE[0]), *DONE[1:8]], Game().call("Ann", 1)
    fans = [pile((960, 500), "AS AH AD 9C", id=number) for number in (7, 8, 9)]
    game.show(table, 3).show(table, 3.5, held=(fans[0],))
    game.show(table, 5.5).show(table[1:], 6, held=(fans[1],)).show(table[1:], 7.5)
    assert game.show(table[1:], 8.2, held=(fans[2],)).decisions == ["waiting"]
