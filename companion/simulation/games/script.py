"""A game written out in advance, which can show any moment of itself as a camera frame."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from companion.game.calls import Call
from companion.simulation.art.paint import Pixels
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.tables import LaidPile, Setting

REACH_S = 0.35
_REACH_LENGTHS = 4.5
_GRAINS = 5


@dataclass(frozen=True)
class Lying:
    """A pile that is on the table from one time until another."""

    pile: LaidPile
    start_s: float
    end_s: float = float("inf")


@dataclass(frozen=True)
class Reach:
    """A hand that comes from its seat, lies on a place from one time until another, and goes."""

    hand: Hand
    place: Pose
    start_s: float
    end_s: float

    def palm(self, t: float) -> Pose | None:
        away = max(self.start_s - t, t - self.end_s, 0) / REACH_S
        if away >= 1:
            return None
        return Pose(0, 0.2 + _REACH_LENGTHS * away**2).then(self.place)


@dataclass(eq=False)
class ScriptedGame:
    """`rulings` and `winner` are what a referee should say. No part of the product is told them."""

    setting: Setting
    players: tuple[str, ...]
    teams: bool
    duration_s: float = 0.0
    play_starts_s: float = 0.0
    lying: list[Lying] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    calls: tuple[Call, ...] = ()
    rulings: tuple[str, ...] = ()
    winner: str | None = None

    def __post_init__(self) -> None:
        self._table = lru_cache(maxsize=1)(self._draw_table)

    def frame(self, t: float) -> Pixels:
        piles = tuple(each.pile for each in self.lying if each.start_s <= t < each.end_s)
        canvas = Canvas(self._table(piles), self.setting.view)
        for reach in self.reaches:
            if palm := reach.palm(t):
                reach.hand.draw(canvas, palm)
        grain = self._grains[round(t * 30) % _GRAINS]
        return cv2.addWeighted(canvas.picture, 1, grain, 1, -128)

    def _draw_table(self, piles: tuple[LaidPile, ...]) -> Pixels:
        setting = replace(self.setting, lens=replace(self.setting.lens, noise=0, jpeg_quality=None))
        return setting.photograph(setting.set_out(piles), np.random.default_rng(0))

    @cached_property
    def _grains(self) -> list[Pixels]:
        """Sensor noise, as overlapping slices of one tall sheet."""
        height, width, _ = self.setting.table.shape
        sheet = np.random.default_rng(0).standard_normal((height + _GRAINS, width, 3), np.float32)
        sheet = (sheet * self.setting.lens.noise + 128.5).astype(np.uint8)
        return [sheet[n : n + height] for n in range(_GRAINS)]
