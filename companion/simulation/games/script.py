"""A game written out in advance, which can show any moment of itself as a camera frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

import numpy as np

from companion.game.calls import Call
from companion.game.cards import DECK
from companion.game.lineup import LineUp
from companion.game.piles import PILE_SIZE
from companion.game.referee.rulings import Ruling
from companion.game.seating.seats import Places, Seating, mean
from companion.simulation.art.paint import Pixels, Points, project
from companion.simulation.games.camera import Camera, Moment
from companion.simulation.games.conditions import CALM, Conditions, Opening
from companion.simulation.games.motion import Arm, Body, Carried, Lying, Reach, Shade
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.tables import Setting


@dataclass(eq=False)
class ScriptedGame:
    """`rulings` and `winner` are what a referee should say, and `honest` is whether each call is
    true. No part of the product is told them.

    The table stands dealt from `dealt_s` until `play_starts_s`, and is cleared from `gathers_s`.
    From `shows_again_s` the winner holds up her piles, for a referee that could not read them.
    Of piles that overlap, the one laid later is on top. The camera is black in `blackouts`.
    The film shows the `opening` for as long as that lasts.

    If its players are `obeying`, they must be told the rulings after each frame. They then write
    their next moves, and lengthen `duration_s`.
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
    bodies: list[Body] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    shades: list[Shade] = field(default_factory=list)
    blackouts: list[tuple[float, float]] = field(default_factory=list)
    calls: tuple[Call, ...] = ()
    rulings: tuple[str, ...] = ()
    honest: tuple[bool, ...] = ()
    winner: str | None = None
    opening: "ScriptedGame | None" = None
    obeying: Callable[[float, Sequence[Ruling]], None] | None = None

    @property
    def line_up(self) -> LineUp:
        return LineUp(self.players, self.teams, self.split)

    @property
    def seating(self) -> Seating:
        """The seats as the referee would have found them from the deal, in the first frame."""
        view = self.view_at(0)

        def spots(poses: Iterable[Pose]) -> Places:
            centres = project(view, np.array([(pose.x, pose.y) for pose in poses]))
            return tuple((x, y) for x, y in (centres / self.setting.table.shape[1::-1]).tolist())

        laid = self.setting.middle(DECK[:PILE_SIZE], np.random.default_rng(0))
        middle, dealt = spots(pile.poses[0] for pile in laid), tuple(map(spots, self.places))
        return Seating(tuple(map(mean, dealt)), mean(middle), True, dealt, middle)

    @property
    def cut_s(self) -> float:
        """When the film cuts from its opening to this game."""
        return self.opening.duration_s if self.opening else 0.0

    @property
    def shows_the_deal(self) -> bool:
        return self.dealt_s > 0 or (self.cut_s > 0 and self.conditions.opening is Opening.DEAL)

    def frame(self, t: float) -> Pixels:
        game = self._on_film(t)
        return game._camera.frame(game._moment(t))

    def mask(self, t: float, size_wh: tuple[int, int]) -> Pixels:
        """(height, width): the true `Surface` at each pixel of the frame, scaled to this size."""
        game = self._on_film(t)
        return game._camera.mask(game._moment(t), size_wh)

    def view_at(self, t: float) -> Points:
        """The true homography from the table, in card lengths, to the pixels of the frame."""
        game = self._on_film(t)
        framing = game.conditions.framing(t, game.setting.table.shape[1::-1])
        return np.asarray(framing @ game.setting.view)

    def _on_film(self, t: float) -> "ScriptedGame":
        return self.opening if self.opening and t < self.cut_s else self

    def _moment(self, t: float) -> Moment:
        lying = [each for each in self.lying if each.start_s <= t < each.end_s]
        return Moment(
            t,
            [each.pile for each in sorted(lying, key=lambda each: each.start_s)],
            [each for each in self.carried if each.start_s <= t < each.end_s],
            [*self.arms, *self.reaches],
            self.bodies,
            self.shades,
            any(start_s <= t < end_s for start_s, end_s in self.blackouts),
        )

    @cached_property
    def _camera(self) -> Camera:
        return Camera(self.setting, self.conditions)
