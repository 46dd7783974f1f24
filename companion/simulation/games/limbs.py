"""One of a player's hands: where it goes, and where it lies while it has no work."""

from collections.abc import Sequence
from math import atan2, sin

import numpy as np

from companion.simulation.art.paint import Points, Rng
from companion.simulation.games.director import BEFORE_THE_FILM
from companion.simulation.games.motion import PALM_HEIGHT, REACH_S, Arm, Spot
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose

LEFT, RIGHT = -1, 1

FINGERTIPS, COVERING = 0.85, 0.3
"""How far short of a thing the palm stops, in sizes of the hand."""

OFF_THE_TABLE = 3.4
"""In card lengths behind the seat: where a hand is out of the way."""

# From the fingertips to the elbow of a hand of size 1, in card lengths from its palm.
_ALONG_THE_ARM = np.column_stack([np.zeros(9), np.linspace(-1, 3, 9)])
# In card lengths. An arm this far from a pile's centre leaves it in view from above.
_CLEARANCE = 1.15
_TRIES = 30


class Limb:
    """After each move it goes back to rest, unless the next move calls it first.

    It rests `back` behind the seat until it is told to `perch` among the piles.
    """

    def __init__(self, hand: Hand, seat: Pose, side: int, back: float) -> None:
        self.hand, self._seat, self._side = hand, seat, side
        self._shoulder = Pose(side * 1.3, 4.5).then(seat)
        self._usual = self._home = self._rest = self._behind(back)
        self._stops = [(BEFORE_THE_FILM, self._rest)]
        self._is_free = True
        self.arm = Arm(hand, self._stops)

    def go(self, spot: Spot, start_s: float, end_s: float, short: float = FINGERTIPS) -> None:
        """Towards a spot on the table, or under cards that are held there."""
        angle = atan2(spot.x - self._shoulder.x, self._shoulder.y - spot.y)
        palm = Pose(0, short * self.hand.size).then(Pose(spot.x, spot.y, angle))
        height = max(spot.height - 0.5 * sin(spot.pitch) - 0.1, PALM_HEIGHT)
        self._move(Spot.of(palm, height), start_s, end_s)
        self._is_free = False

    def rest(self, start_s: float, over_s: float = 1.3 * REACH_S) -> None:
        self._move(self._rest, start_s, start_s + over_s)
        self._is_free = True

    def perch(self, rng: Rng, clear_of: Sequence[Points], at: float, over_s: float) -> None:
        """From now on it rests on the table, if there is room for the forearm there."""
        side, tries = self._side, rng.uniform((-0.5, -2.2, 0), (3, -0.2, 1.5), (_TRIES, 3))
        poses = (Pose(side * x, y, -side * turn).then(self._seat) for x, y, turn in tries)
        pose = next((pose for pose in poses if self._is_clear(pose, clear_of)), None)
        self._rest = Spot.of(pose, PALM_HEIGHT) if pose else self._home
        if self._is_free:
            self.rest(at, over_s)

    def rests_clear_of(self, point: Points) -> bool:
        return self._is_clear(self._rest.pose, [point])

    def withdraw(self, at: float) -> None:
        self._home = self._rest = self._behind(OFF_THE_TABLE)
        self.rest(at)

    def come_back(self, at: float) -> None:
        self._home = self._rest = self._usual
        self.rest(at)

    def _behind(self, back: float) -> Spot:
        return Spot.of(
            Pose(self._side * 1.5, back, -self._side * 0.2).then(self._seat), PALM_HEIGHT
        )

    def _is_clear(self, palm: Pose, points: Sequence[Points]) -> bool:
        arm = palm.place(_ALONG_THE_ARM * self.hand.size)
        return bool(np.linalg.norm(arm[:, None] - np.array(points), axis=2).min() > _CLEARANCE)

    def _move(self, palm: Spot, start_s: float, end_s: float) -> None:
        now = self.arm.spot(start_s)
        self._stops[:] = [stop for stop in self._stops if stop[0] < start_s]
        self._stops += [(start_s, now), (end_s, palm)]
