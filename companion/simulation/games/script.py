"""A game written out in advance, which can show any moment of itself as a camera frame."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

import numpy as np

from companion.game.calls import Call
from companion.game.cards import DECK
from companion.game.lineup import LineUp
from companion.game.piles import PILE_SIZE
from companion.game.seating.seats import Places, Seating, mean
from companion.simulation.art.paint import Pixels, project
from companion.simulation.games.conditions import CALM, Conditions, Webcam
from companion.simulation.games.motion import Arm, Carried, Lying, Reach, Shade
from companion.simulation.games.painting import Painter
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.tables import Setting


@dataclass(eq=False)
class ScriptedGame:
    """`rulings` and `winner` are what a referee should say, and `honest` is whether each call is
    true. No part of the product is told them.

    The table stands dealt from `dealt_s` until `play_starts_s`, and is cleared from `gathers_s`.
    From `shows_again_s` the winner holds up her piles, for a referee that could not read them.
    Of piles that overlap, the one laid later is on top. The camera is black in `blackouts`.
    """

    setting: Setting
    players: tuple[str, ...]
    teams: bool
    conditions: Conditions = CALM
    duration_s: float = 0.0
    dealt_s: float = 0.0
    play_starts_s: float = 0.0
    shows_again_s: float = inf
    gathers_s: float = inf
    split: tuple[int, ...] = ()
    places: list[list[Pose]] = field(default_factory=list)
    lying: list[Lying] = field(default_factory=list)
    carried: list[Carried] = field(default_factory=list)
    arms: list[Arm] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    shades: list[Shade] = field(default_factory=list)
    blackouts: list[tuple[float, float]] = field(default_factory=list)
    calls: tuple[Call, ...] = ()
    rulings: tuple[str, ...] = ()
    honest: tuple[bool, ...] = ()
    winner: str | None = None

    @property
    def line_up(self) -> LineUp:
        return LineUp(self.players, self.teams, self.split)

    @property
    def seating(self) -> Seating:
        """The seats as the referee would have found them from the deal."""

        def spots(poses: Iterable[Pose]) -> Places:
            centres = project(self.setting.view, np.array([(pose.x, pose.y) for pose in poses]))
            return tuple((x, y) for x, y in (centres / self.setting.table.shape[1::-1]).tolist())

        laid = self.setting.middle(DECK[:PILE_SIZE], np.random.default_rng(0))
        middle, dealt = spots(pile.poses[0] for pile in laid), tuple(map(spots, self.places))
        return Seating(tuple(map(mean, dealt)), mean(middle), True, dealt, middle)

    def frame(self, t: float) -> Pixels:
        lying = [each for each in self.lying if each.start_s <= t < each.end_s]
        picture = self._painter.paint(
            t,
            [each.pile for each in sorted(lying, key=lambda each: each.start_s)],
            [each for each in self.carried if each.start_s <= t < each.end_s],
            [*self.arms, *self.reaches],
            self.shades,
        )
        if any(start_s <= t < end_s for start_s, end_s in self.blackouts):
            picture[:] = 0
        return self._webcam.shoot(picture, t)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self.setting, self.conditions)

    @cached_property
    def _webcam(self) -> Webcam:
        setting = self.setting
        return Webcam(setting.table.shape[1::-1], setting.light, setting.lens, self.conditions)
