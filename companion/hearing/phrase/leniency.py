"""How much the words are forgiven, which depends on the table's voices and on the camera."""

from dataclasses import dataclass
from enum import Enum


class Expect(Enum):
    """How likely a call is. Unless that is unknown, a call that is open to doubt is faint."""

    UNKNOWN = "unknown"  # The camera cannot tell, or there is none.
    FAR = "far"  # Every side is two piles short, or more.
    NEAR = "near"  # A side has finished, or is one pile short.


@dataclass(frozen=True)
class Leniency:
    """What is added to a sound's evidence and clearance (see `Fit`)."""

    evidence: float = 0.0
    clearance: float = 0.0

    def beyond(self, other: "Leniency") -> "Leniency":
        return Leniency(
            max(0.0, self.evidence - other.evidence), max(0.0, self.clearance - other.clearance)
        )


STRICT = Leniency()
NEAR_THE_END = Leniency(3.0, 2.0)  # What the least clear of the children needed.
ENROLLING = Leniency(3.0, 6.0)  # A player who was asked to shout is very likely calling.
