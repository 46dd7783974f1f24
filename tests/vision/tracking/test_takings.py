from dataclasses import replace

import numpy as np
import pytest

from companion.game.cards import Rank
from companion.game.piles import Doubt
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.mask import Surface
from companion.vision.models.windows import scaling
from companion.vision.tracking.arms import Arms
from companion.vision.tracking.table import Table
from tests.game.tables import pile
from tests.game.watching import CARD_PX, CELL_PX, FAR, NEAR, cells_round, detections

PLACE = (960, 540)
CARD = cells_round([PLACE], (45, 65))
NOWHERE = np.zeros_like(CARD)
BARE = Look(4, NEAR, np.eye(3), NOWHERE.view(np.uint8), scaling(1 / CELL_PX), NOWHERE, NOWHERE)


def taken(cells, hands=NOWHERE):
    table = Table()
    table.see(BARE)
    table.see(replace(BARE, at=4.6, labels=hands * np.uint8(Surface.HAND)))
    return table.see(replace(BARE, at=5, left_at=np.where(cells, 4.5, NEVER))).taken


def test_a_card_that_was_never_found_is_noticed_when_it_is_taken():
    [taking] = taken(CARD)
    assert (taking.place, taking.at) == (pytest.approx(PLACE, abs=CELL_PX), 4.5)


def test_a_speck_is_no_card():
    assert taken(cells_round([PLACE], (20, 20))) == ()


def test_only_the_arm_that_reached_a_card_may_have_taken_it():
    reaching, resting = cells_round([(960, 250)], (40, 250)), cells_round([(500, 900)], (40, 180))
    [taking] = taken(CARD, reaching | resting)
    assert taking.arms and all(y < PLACE[1] for _, y in taking.arms)


@pytest.mark.parametrize(("squash", "drop_px"), [(1, 0), (0.6, 0.8 * CARD_PX)])
def test_from_low_down_an_arm_may_be_above_nearer_places_than_it_seems(squash, drop_px):
    plane = replace(NEAR.plane, matrix=np.diag([1, 1 / squash, 1]) @ NEAR.plane.matrix)
    arms, bare = Arms(), replace(BARE, sight=replace(NEAR, plane=plane))
    arm = cells_round([(700, 540)], (250, 20)) * np.uint8(Surface.HAND)
    arms.see(bare)
    arms.see(replace(bare, at=4.6, labels=arm))
    nearest = max(y for _, y in arms.reaching(CARD, 4.5))
    assert nearest == pytest.approx(540 + drop_px, abs=3 * CELL_PX)


def test_a_second_arm_may_have_taken_a_card_that_was_not_seen_after_the_first():
    arms, far, near = Arms(), *(cells_round([(960, y)], (40, 250)) for y in (250, 830))
    for at, arm in (4, NOWHERE), (4.6, far), (5, NOWHERE), (5.4, near):
        arms.see(replace(BARE, at=at, labels=arm * np.uint8(Surface.HAND)))
    assert {y < PLACE[1] for _, y in arms.reaching(CARD, 4.5)} == {True, False}


def test_a_hand_whose_arm_is_not_seen_may_be_anybodys():
    [taking] = taken(CARD, cells_round([(960, 470)], (40, 50)))
    assert taking.arms == ()


def far_look(at, surface, card="", *, is_found=True, is_changed=False):
    found = detections([pile(PLACE, card).pile] if is_found else [])
    changed, labels = CARD & is_changed, CARD * np.uint8(surface)
    return replace(BARE, at=at, sight=FAR, labels=labels, changed=changed, found=found)


def takings_in(looks):
    table = Table()
    return [taking.at for look in looks for taking in table.see(look).taken]


@pytest.mark.parametrize(("surface", "count"), [(Surface.TABLE, 1), (Surface.BACK, 0)])
def test_an_unread_card_is_taken_once_its_place_is_bare_though_no_cell_has_settled(surface, count):
    looks = [far_look(at, Surface.FACE) for at in (1, 2, 3, 4)]
    after = (far_look(at, surface, is_found=False, is_changed=True) for at in (4.5, 5))
    assert takings_in([*looks, *(replace(look, searched=CARD) for look in after)]) == [4] * count


def test_an_unread_card_that_was_lost_sight_of_goes_when_its_place_last_shows_a_face():
    lost, bare = (
        replace(far_look(at, surface, is_found=False, is_changed=True), searched=CARD)
        for at, surface in ((4.5, Surface.BACK), (9.5, Surface.TABLE))
    )
    before = (far_look(at, Surface.FACE) for at in (1, 2, 3, 4))
    after = (far_look(at, Surface.FACE, is_found=False) for at in (5, 7, 9))
    assert takings_in([*before, lost, *after, bare]) == [9]


@pytest.mark.parametrize(("same_since", "takings"), [(1, []), (4.5, [9])])
def test_a_lost_card_is_not_taken_unread_if_it_was_read_just_as_it_lay(same_since, takings):
    lost, bare = (
        replace(far_look(at, surface, is_found=False, is_changed=at > 9), searched=CARD)
        for at, surface in ((4.2, Surface.BACK), (9.5, Surface.TABLE))
    )
    before = (far_look(tenths / 10, Surface.FACE) for tenths in range(10, 41, 5))
    after = (far_look(at, Surface.FACE, "8C") for at in (4.6, 4.7, 7, 9))
    after = (replace(look, same_since=np.where(CARD, same_since, NEVER)) for look in after)
    assert takings_in([*before, lost, *after, bare]) == takings


def test_a_card_that_only_one_look_has_read_is_taken_like_an_unread_one():
    looks = [far_look(at, Surface.FACE, "8C", is_found=at == 1) for at in (1, 2, 3, 4)]
    bare = far_look(4.5, Surface.TABLE, is_found=False, is_changed=True)
    assert takings_in([*looks, replace(bare, searched=CARD)]) == [4]


def test_a_card_is_not_taken_while_the_picture_there_has_never_changed():
    looks = [far_look(at, Surface.FACE) for at in (1, 2, 3, 4)]
    looks += [far_look(at, Surface.TABLE, is_found=False) for at in (4.5, 5)]
    assert takings_in(looks) == []


def test_the_hand_round_a_fan_and_an_arm_that_rests_behind_it_are_not_the_arm_that_holds_it():
    arms, fan = Arms(), cells_round([PLACE], (150, 150))
    resting, thumb = cells_round([(1100, 900)], (40, 220)), cells_round([(900, 720)], (60, 60))
    arms.see(replace(BARE, at=3, labels=resting * np.uint8(Surface.HAND)))
    arms.see(replace(BARE, at=4, labels=(resting | thumb | fan) * np.uint8(Surface.HAND)))
    assert arms.holding(fan, since=4) == ()


@pytest.mark.parametrize(("since", "count"), [(1, 1), (5.5, 0)])
def test_a_card_that_shows_again_just_as_it_lay_was_not_taken(since, count):
    table, gone = Table(), far_look(4.5, Surface.TABLE, is_found=False, is_changed=True)
    for at in (1, 2, 3, 4):
        table.see(far_look(at, Surface.FACE))
    [taking] = table.see(replace(gone, searched=CARD)).taken
    back = replace(far_look(6, Surface.FACE), same_since=np.where(CARD, since, NEVER))
    assert table.see(back).untaken == (taking,) * count


def test_half_of_a_heap_that_shows_as_it_lay_does_not_say_that_nothing_was_taken():
    table, gone = Table(), far_look(4.5, Surface.TABLE, is_found=False, is_changed=True)
    for at in (1, 2, 3, 4):
        table.see(replace(far_look(at, Surface.FACE), same_since=np.where(CARD, 1, NEVER)))
    assert table.see(replace(gone, searched=CARD)).taken
    half = CARD & cells_round([(PLACE[0], PLACE[1] + 60)], (60, 70))
    back = replace(far_look(6, Surface.FACE), same_since=np.where(half, 1, NEVER))
    assert table.see(back).untaken == ()


@pytest.mark.parametrize(("since", "down_by"), [(1, 1), (-NEVER, 6)])
def test_a_pile_that_is_found_late_was_down_when_it_first_looked_as_it_does(since, down_by):
    table, found = Table(), far_look(6, Surface.FACE)
    table.see(BARE)
    [lying] = table.see(replace(found, same_since=np.where(CARD, since, NEVER))).piles
    assert (lying.down_by, lying.not_up_at) == (down_by, None if down_by == 1 else BARE.at)


def test_the_cells_that_a_known_card_has_left_say_which_it_was():
    table, found = Table(), detections([pile(PLACE, "8C", doubt=Doubt.UNREAD).pile])
    for at in (1, 2, 3, 4):
        table.see(replace(far_look(at, Surface.FACE), sight=NEAR, found=found))
    bare = replace(BARE, at=4.5, changed=CARD, searched=CARD)
    table.see(bare)
    [taking] = table.see(replace(bare, at=5, left_at=np.where(CARD, 4, NEVER))).taken
    assert taking.rank is Rank.EIGHT


@pytest.mark.parametrize(("shown", "takings"), [([], [(6, Rank.EIGHT)]), (["8C"], [])])
def test_a_card_that_was_lost_under_another_is_taken_when_a_hand_bares_its_place(shown, takings):
    beside, away = (PLACE[0] + 40, PLACE[1]), (400, 800)
    top, everywhere, table = cells_round([beside], (45, 65)), ~NOWHERE, Table()

    def see(at, faces, *piles, changed=NOWHERE):
        found, labels = detections([each.pile for each in piles]), faces * np.uint8(Surface.FACE)
        look = replace(BARE, at=at, labels=labels, found=found, searched=everywhere)
        return table.see(replace(look, changed=changed)).taken

    for at in (1, 2, 3):
        see(at, CARD, pile(PLACE, "8C"))
    after = pile(beside, "KH"), *(pile(away, card) for card in shown)
    see(3.5, CARD | top, *after, changed=everywhere)
    for at in (4, 5, 6):
        see(at, CARD | top, *after)
    table.see(replace(BARE, at=6.5, labels=(CARD | top) * np.uint8(Surface.HAND)))
    assert [(taking.at, taking.rank) for taking in see(7, top, *after)] == takings


@pytest.mark.parametrize(("is_only_of_names", "not_up_at"), [(True, BARE.at), (False, None)])
def test_a_place_is_still_known_to_have_been_bare_when_only_the_letters_change(
    is_only_of_names, not_up_at
):
    table, cut = Table(), replace(far_look(4.1, Surface.FACE), is_cut=True)
    table.see(BARE)
    [lying] = table.see(replace(cut, is_only_of_names=is_only_of_names)).piles
    assert lying.not_up_at == not_up_at


@pytest.mark.parametrize(("held", "down_by"), [(range(0), 1), (range(28, 29), 1), (range(29), 2.8)])
def test_a_pile_under_a_hand_was_not_down_while_three_of_it_were_in_that_hand(held, down_by):
    table, fan = Table(), pile((960, 300), "8C 8D 8H").pile
    for n in range(10, 30):
        look = far_look(n / 10, Surface.HAND, is_found=False)
        table.see(replace(look, held=(fan,) * (n in held)))
    for at in (3, 3.1):
        view = table.see(replace(far_look(at, Surface.FACE, "8C 8D 8H 8S"), sight=NEAR))
    assert [lying.down_by for lying in view.piles] == [down_by]
