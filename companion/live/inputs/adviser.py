"""Keeps the advice on the camera, and the line round what it can read, fit for a screen."""

import math

from companion.game.piles import Point
from companion.live.tracked_frames import TrackedFrame
from companion.vision.reading.advice import Advice, camera_advice
from companion.vision.reading.placing import readable_area

ADVISE_EVERY_S = 0.6
"""Quick enough to follow someone who is tipping a lid, although a change takes two turns."""


class Adviser:
    """One thread shows it frames, and any may read it."""

    def __init__(self) -> None:
        self.advice: list[Advice] | None = None
        self.readable: tuple[Point, ...] = ()
        self._last_kinds: list[str] = []
        self._advised_at = -math.inf
        self._drift: tuple[float, ...] = ()

    def see(self, tracked: TrackedFrame, *, advising: bool) -> None:
        """When it is not `advising`, as in play, only the line is kept, and only after a bump."""
        view = tracked.view
        if view.at - self._advised_at < ADVISE_EVERY_S:
            return
        self._advised_at = view.at
        if advising or view.drift != self._drift or not self.readable:
            self.readable, self._drift = readable_area(view), view.drift
        if advising:
            # A hand that passes must not make the advice flash.
            advice = camera_advice(tracked.picture, view)[:1]
            kinds = [each.kind for each in advice]
            if self.advice is None or kinds == self._last_kinds:
                self.advice = advice
            self._last_kinds = kinds
