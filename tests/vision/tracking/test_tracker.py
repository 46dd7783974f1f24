import math

import cv2
import numpy as np
import pytest

from companion.simulation.games.script import Lying, Reach, ScriptedGame
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape
from companion.vision.tracking.tracker import Tracker
from tests.scenes import Scene, shipped_reader, summary

HAND = Hand((120, 150, 205), (150, 60, 60), size=1.5, splay=0.02)
PLACE = Pose(0, 2)
SEVENS = "7C 7D 7H 7S"
START = -1


class Watched:
    """A table with four piles that never move, and whatever a test lays at PLACE."""

    def __init__(self):
        self.scene = scene = Scene(size_wh=(1600, 900))
        self.game = ScriptedGame(scene.setting, (), False)
        self.game.lying = [
            Lying(pile, START)
            for pile in (
                scene.up("KC KD KH KS", -4, -2),
                scene.up("2C 2D 2H 2S", 4, 2),
                scene.down(-4, 2),
                scene.down(4, -2),
            )
        ]
        self.watcher, self.frames = Tracker(shipped_reader()), 0

    def lay(self, cards, start_s=START, end_s=math.inf, shape=Shape.FAN):
        pile = self.scene.up(cards, 0, 2, shape) if cards else self.scene.down(0, 2)
        self.game.lying.append(Lying(pile, start_s, end_s))

    def cover(self, start_s, end_s):
        self.game.reaches.append(Reach(HAND, PLACE, start_s, end_s))

    def until(self, end_s, spoil=lambda frame: frame):
        while (at := self.frames / 10) <= end_s:
            self.view = self.watcher.observe(spoil(self.game.frame(at)), at)
            self.frames += 1
        here = [t for t in self.view.piles if abs(t.pile.centre[0] - 800) < 200]
        assert len(here) <= 1
        return here[0] if here else None


@pytest.fixture
def table():
    return Watched()


def test_a_passing_hand_changes_nothing(table):
    table.lay(SEVENS)
    table.cover(0.6, 4)
    before, hidden = table.until(0.1), table.until(3.9)
    assert (hidden.id, hidden.seen, len(hidden.confirmed)) == (before.id, False, 4)
    assert table.view.covered and not table.view.gaps
    after = table.until(4.8)
    assert (after.id, after.seen, after.since, after.not_up_at) == (before.id, True, 0, None)
    assert not table.view.covered


def test_a_pile_taken_away_leaves_a_gap_only_once_bare_table_shows(table):
    table.lay(None, end_s=1)
    table.cover(0.6, 2)
    assert not table.until(1.9).seen and not table.view.gaps
    assert table.until(2.8) is None
    assert [gap.was_face_up for gap in table.view.gaps] == [False]


def test_a_pile_turned_under_a_hand_was_last_not_up_before_the_hand_came(table):
    table.lay(None, end_s=1)
    table.lay(SEVENS, 1)
    table.cover(0.6, 3)
    turned = table.until(3.8)
    assert summary([turned.pile]) == [("four-of-a-kind", SEVENS)]
    assert turned.seen and turned.not_up_at < 0.6


def test_a_hand_that_is_there_from_the_first_frame_is_not_bare_table(table):
    table.lay(SEVENS)
    table.cover(START, 2)
    assert table.until(1.9) is None and table.view.covered
    assert table.until(2.8).not_up_at is None


def test_a_sleeve_with_a_card_on_it_is_not_a_pile(table):
    table.until(0.1)
    back = cv2.resize(table.scene.setting.back, (101, 142))

    def with_sleeve(frame):
        frame[480:, 720:880] = (70, 70, 160)
        frame[650:792, 750:851] = back
        return frame

    assert table.until(1, with_sleeve) is None


def test_a_card_swapped_under_a_hand_is_noticed(table):
    table.lay("8C 8D 8H 8S", end_s=1)
    poses = table.game.lying[-1].pile.poses
    swapped = table.scene.up("8C 3D 8H 8S")
    table.game.lying.append(Lying(type(swapped)(poses, swapped.cards), 1))
    table.cover(0.8, 1.2)
    assert summary([table.until(2).pile]) == [("mismatch", "3D 8C 8H 8S")]


def test_a_pile_that_is_squared_up_no_longer_passes(table):
    table.lay(SEVENS, end_s=1)
    table.lay(SEVENS, 1, shape=Shape.SQUARED)
    table.cover(0.8, 1.2)
    squared = table.until(2)
    assert squared.seen and summary([squared.pile]) == [("unclear", "7S")]


def test_a_black_picture_shows_nothing_and_loses_nothing(table):
    table.lay(SEVENS)
    before = table.until(0.2)
    assert not table.until(2, np.zeros_like).seen
    assert table.view.covered and not table.view.gaps
    after = table.until(2.8)
    assert (after.id, after.seen, after.not_up_at) == (before.id, True, None)


def test_a_lamp_going_off_loses_no_pile(table):
    table.lay(SEVENS)
    table.until(0.2)
    table.until(1.5, lambda frame: cv2.convertScaleAbs(frame, alpha=0.45))
    assert [tracked.seen for tracked in table.view.piles] == [True] * 5
    assert not table.view.gaps and not table.view.covered


def test_a_bumped_camera_is_followed(table):
    table.lay(SEVENS)
    before = table.until(0.2)
    bump = np.array([(1, 0, 90), (0, 1, -35)], float)
    after = table.until(1.2, lambda f: cv2.warpAffine(f, bump, (1600, 900), borderMode=1))
    assert (after.id, after.seen, after.not_up_at) == (before.id, True, None)
    assert table.view.drift == pytest.approx(bump.ravel(), abs=4)
    assert len(table.view.piles) == 5 and not table.view.gaps


def test_a_shaking_camera_still_reads_a_new_pile(table):
    table.lay(SEVENS, 0.5)
    rng = np.random.default_rng(0)

    def shaken(frame):
        return np.roll(frame, rng.integers(-2, 3, 2), axis=(0, 1))

    assert summary([table.until(2.5, shaken).pile]) == [("four-of-a-kind", SEVENS)]
