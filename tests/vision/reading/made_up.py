"""What perfect models would report, for testing what comes after them."""

import numpy as np

from companion.game.cards import DECK, Card
from companion.simulation.art.paint import project
from companion.vision.models.detections import Corner
from companion.vision.reading.plane import Plane
from companion.vision.reading.sight import Sight

# A standard index's top and bottom, and its card's centre.
_KEYPOINTS = np.array([(-0.286, -0.466), (-0.286, -0.256), (0, 0)])


def index(name, pose, chance=1.0, view=None, size=1.0):
    """On the table, or in the pixels of a view."""
    odds = np.zeros(len(DECK))
    odds[DECK.index(Card.parse(name))] = chance
    points = pose.place(_KEYPOINTS * size)
    return Corner(*(points if view is None else project(view, points)), 0.9, odds)


def true_sight(view, size_wh):
    return Sight(Plane(np.linalg.inv(view), size_wh))
