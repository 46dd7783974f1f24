"""The moments after a call at which the rules change."""

from dataclasses import dataclass

from companion.game.calls import Call

GRACE_S = 0.5
"""People shout as they slap the last pile down, so the table may be untidy for this long."""

SHOUT_S = 1.2
"""The shout takes about a second. A last pile may land within this, and the call counts from it."""


@dataclass(frozen=True)
class Timing:
    began: float
    grace_ends: float
    deadline: float

    @classmethod
    def of(cls, call: Call) -> "Timing":
        latest = call.at + call.error_s
        return cls(call.at, latest + GRACE_S, latest + SHOUT_S)
