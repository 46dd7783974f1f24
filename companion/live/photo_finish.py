"""The end of a game on one timeline: each call, each side's last pile, and the margin."""

from dataclasses import dataclass

from companion.game.rulings import Decision, Ruling
from companion.live.play import FINISH_S, Play


@dataclass(frozen=True)
class PhotoFinish:
    """`last_piles` has, for each side, the span of the game's clock in which its last came up.

    `margin_s` is from the first good call to the next by another side, give or take `error_s`.
    """

    deciding: Ruling
    calls: tuple[Ruling, ...]
    last_piles: tuple[tuple[float, float] | None, ...]
    margin_s: float | None
    error_s: float


def photo_finish(play: Play) -> PhotoFinish | None:
    """None until a call has won, or calls are too close to order."""
    rulings = play.referee.rulings
    decisive = (Decision.UPHELD, Decision.TOO_CLOSE)
    deciding = next((ruling for ruling in rulings if ruling.decision in decisive), None)
    if deciding is None:
        return None
    calls = tuple(r for r in rulings if abs(r.call.at - deciding.call.at) <= FINISH_S)
    rival = next(
        (
            ruling.call
            for ruling in calls
            if ruling.side != deciding.side and ruling.decision is not Decision.REJECTED
        ),
        None,
    )
    return PhotoFinish(
        deciding,
        calls,
        tuple(play.last_piles.get(side.index) for side in play.referee.line_up.sides),
        abs(rival.at - deciding.call.at) if rival else None,
        deciding.call.error_s + (rival.error_s if rival else 0.0),
    )
