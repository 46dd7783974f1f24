"""The game's own clock, which stands still in a pause and behind a result."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class GameClock:
    """It showed `before_s` at `starts_at`. `stops` are in order, and do not overlap."""

    starts_at: float
    before_s: float = 0.0
    stops: tuple[tuple[float, float], ...] = ()
    stopped_at: float | None = None

    def shows(self, at: float) -> float:
        stopped_s = sum(max(0.0, min(end, at) - start) for start, end in self._spans)
        return self.before_s + max(0.0, at - self.starts_at - stopped_s)

    def is_running(self, at: float) -> bool:
        return at >= self.starts_at and not any(start <= at < end for start, end in self._spans)

    def stopped(self, at: float) -> "GameClock":
        if self.stopped_at is not None:
            return self
        running_from = self.stops[-1][1] if self.stops else self.starts_at
        return replace(self, stopped_at=max(at, running_from))

    def restarted(self, at: float) -> "GameClock":
        if self.stopped_at is None:
            return self
        stop = self.stopped_at, max(at, self.stopped_at)
        return replace(self, stops=(*self.stops, stop), stopped_at=None)

    @property
    def _spans(self) -> tuple[tuple[float, float], ...]:
        if self.stopped_at is None:
            return self.stops
        return (*self.stops, (self.stopped_at, math.inf))
