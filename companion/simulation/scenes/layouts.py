"""The ways that people lay cards down. Lengths are in card lengths, angles in radians."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from math import atan2, cos, sin

import numpy as np

from companion.simulation.art.decks import Box
from companion.simulation.art.paint import Points, Rng, pick

CARD_WIDTH = 0.71


@dataclass(frozen=True)
class Pose:
    """A card's centre on the table, and how far it is turned clockwise."""

    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0

    @classmethod
    def at(cls, point: Points, angle: float) -> "Pose":
        return cls(float(point[0]), float(point[1]), angle)

    def then(self, outer: "Pose") -> "Pose":
        """This pose within a pile, when the pile itself has the outer pose."""
        [(x, y)] = outer.place(np.array([(self.x, self.y)]))
        return Pose(x, y, self.angle + outer.angle)

    def place(self, points: Points) -> Points:
        c, s = cos(self.angle), sin(self.angle)
        return np.asarray(points @ np.array([(c, s), (-s, c)]) + (self.x, self.y))

    def corners(self, width: float = CARD_WIDTH) -> Points:
        """Clockwise from the top left."""
        return self.place(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, 0.5))


class Shape(Enum):
    FAN = "fan"
    ROW = "row"
    COLUMN = "column"
    STAIRS = "stairs"
    HEAP = "heap"
    EDGE_TO_EDGE = "edge-to-edge"
    SQUARED = "squared"


def arrange(shape: Shape, count: int, index_box: Box, rng: Rng, show: float) -> list[Pose]:
    """Poses from the bottom card up, centred on the origin.

    `show` is the strip that each card leaves uncovered, in widths of what its index needs.
    """
    strip = index_box[2] * CARD_WIDTH * show
    steps = np.cumsum(rng.uniform(0.94, 1.1, count))
    wobble = rng.normal(0, 0.012, count)
    match shape:
        case Shape.FAN:
            reach = rng.uniform(0.75, 1.5) + count * 0.03
            turn = atan2(strip, reach - index_box[3])
            arm = Pose(rng.uniform(0, 0.25), 0.5 - reach)
            poses = [arm.then(Pose(angle=turn * (step - steps.mean()))) for step in steps]
        case Shape.ROW:
            slope = rng.uniform(-0.2, 0.2) * strip
            poses = [Pose(s * strip, s * slope, w) for s, w in zip(steps, wobble, strict=True)]
        case Shape.COLUMN:
            drop = index_box[3] * max(1.06, min(show, 1.4))
            poses = [Pose(w, s * drop, w) for s, w in zip(steps, wobble, strict=True)]
        case Shape.STAIRS:
            drop = pick(rng, (-1, 1)) * rng.uniform(0.06, 0.2)
            poses = [Pose(s * strip, s * drop, w) for s, w in zip(steps, wobble, strict=True)]
        case Shape.HEAP:
            poses = [Pose.at(rng.normal(0, 0.27, 2), rng.uniform(0, 6.3)) for _ in steps]
        case Shape.EDGE_TO_EDGE:
            across, gap = pick(rng, (2, count)), rng.uniform(0.005, 0.05)
            poses = [
                Pose(n % across * (CARD_WIDTH + gap), n // across * (1 + gap), w)
                for n, w in enumerate(wobble)
            ]
        case Shape.SQUARED:
            slack = 0.008 * show
            poses = [Pose.at(rng.normal(0, slack, 2), rng.normal(0, slack * 2)) for _ in steps]
    points = footprint(poses)
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    return [pose.then(Pose(-x, -y)) for pose in poses]


def footprint(poses: Sequence[Pose]) -> Points:
    """Every corner of every card."""
    return np.vstack([pose.corners() for pose in poses])
