"""The end of a game on one timeline: each call, each side's last pile, and the margin."""

from dataclasses import dataclass

from companion.game.rulings import Decision, Ruling
from companion.live.play import FINISH_S, Play


@dataclass(frozen=True)
class PhotoFinish:
    """`last_piles` has, for each side, when its last pile was first seen up, on the game's clock.

    `margin_s` is from the first good call to the next by another side, give or take `error_s`.
    """

    deciding: Ruling
    calls: tuple[Ruling, ...]
    last_piles: tuple[float | None, ...]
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
    latest = {step.side: step for step in play.race}
    return PhotoFinish(
        deciding,
        calls,
        tuple(
            step.at
            if (step := latest.get(side.index)) and step.piles >= side.piles_needed
            else None
            for side in play.referee.line_up.sides
        ),
        abs(rival.at - deciding.call.at) if rival else None,
        deciding.call.error_s + (rival.error_s if rival else 0.0),
    )
