"""Tables for the real models to read, and the public data where it is at hand."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from companion.game.cards import Card
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.layouts import Pose, Shape
from companion.simulation.scenes.tables import Setting
from companion.vision.reading.recogniser import Recogniser

SHARED = Path(__file__).parents[2] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")

shipped_reader = cache(Recogniser.load)


def cards(text):
    return [Card.parse(code) for code in text.split()]


class Scene:
    """The project's own deck on felt. Places are in card lengths from the picture's centre."""

    def __init__(self, seed=0, size_wh=(1920, 1080), viewpoint=Viewpoint.ABOVE):
        self.rng = np.random.default_rng(seed)
        self.setting = Setting.house(self.rng, size_wh, viewpoint)

    def up(self, text, x=0.0, y=0.0, shape=Shape.FAN, angle=0.0):
        return self.setting.face_up(cards(text), shape, Pose(x, y, angle), self.rng)

    def down(self, x, y):
        return self.setting.face_down(Pose(x, y), self.rng)

    def photo(self, *piles):
        return self.setting.photograph(self.setting.set_out(piles), self.rng)


def summary(piles):
    """Each pile's verdict and cards, from left to right."""
    return [
        (pile.verdict.value, " ".join(sorted(str(seen.card) for seen in pile.cards)))
        for pile in sorted(piles, key=lambda pile: pile.centre)
    ]
