"""A game's race as shapes for an SVG: finished piles against time, one stepped line a side."""

from dataclasses import dataclass

from companion.game.lineup import PILES_DEALT
from companion.history import GameRecord
from companion.history.records import side_name

# The plot's own units. The template leaves margins around it for the labels.
WIDTH = 600
HEIGHT = 260
# Sides that are level are drawn this far apart, so that none hides another.
LANE = 5
MAX_TIME_TICKS = 6
MARKS = {"upheld": "✓", "rejected": "✗"}


@dataclass(frozen=True)
class Line:
    name: str
    path: str
    piles: int


@dataclass(frozen=True)
class Chart:
    """Each tick and each call is its position along its axis, and its label."""

    lines: list[Line]
    pile_ticks: list[tuple[float, str]]
    time_ticks: list[tuple[float, str]]
    calls: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT


def race_chart(game: GameRecord) -> Chart | None:
    """None for a game in which no finished pile was seen."""
    if not game.race:
        return None
    span_s = max(game.duration_s, *(step.at for step in game.race), 1.0)
    top = max(PILES_DEALT // len(game.sides), *(step.piles for step in game.race))

    def x(at: float) -> float:
        return round(WIDTH * min(max(at / span_s, 0), 1), 1)

    def y(piles: int) -> float:
        return round(HEIGHT * (1 - piles / top), 1)

    def line(side: int) -> Line:
        lane = LANE * (side - (len(game.sides) - 1) / 2)
        steps = sorted((step for step in game.race if step.side == side), key=lambda step: step.at)
        moves = "".join(f"H{x(step.at)}V{y(step.piles) + lane:.1f}" for step in steps)
        path = f"M0 {y(0) + lane}{moves}H{WIDTH}"
        return Line(side_name(game.sides[side]), path, steps[-1].piles if steps else 0)

    tick_s = 5 if span_s < 5 * MAX_TIME_TICKS else 15
    while span_s / tick_s >= MAX_TIME_TICKS:
        tick_s *= 2
    ticks_s = range(0, int(span_s) + 1, tick_s)
    return Chart(
        lines=[line(side) for side in range(len(game.sides))],
        pile_ticks=[(y(piles), str(piles)) for piles in range(top + 1)],
        time_ticks=[(x(at), f"{at // 60}:{at % 60:02}") for at in ticks_s],
        calls=[(x(call.at), MARKS[call.ruling]) for call in game.rulings if call.ruling in MARKS],
    )
