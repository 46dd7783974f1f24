"""How much the words must prove, which depends on what the camera has seen."""

from dataclasses import dataclass
from enum import Enum


class Expect(Enum):
    """How likely a call is."""

    UNKNOWN = "unknown"  # The camera cannot tell, or there is none.
    FAR = "far"  # Every side is two piles short, or more.
    NEAR = "near"  # A side has finished, or is one pile short.


@dataclass(frozen=True)
class Bar:
    """The evidence and the clearance (see `Fit`) that a sound must reach."""

    evidence: float
    clearance: float


USUAL = Bar(0.0, 0.0)
RAISED = Bar(2.0, 1.0)
LOWERED = Bar(-3.0, -2.0)


@dataclass(frozen=True)
class Bars:
    """A sound that clears `least` is a call, and a faint one unless it clears `sure` too."""

    least: Bar = USUAL
    sure: Bar = USUAL


BARS = {
    Expect.UNKNOWN: Bars(),
    Expect.FAR: Bars(RAISED, RAISED),
    Expect.NEAR: Bars(LOWERED, RAISED),
}
