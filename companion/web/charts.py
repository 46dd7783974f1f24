"""The history's charts as shapes for an SVG: a game's race, and a player's winning times."""

from dataclasses import dataclass

from companion.history import GameRecord
from companion.history.players import Times, WinningTime
from companion.history.records import side_name

# The plot's own units. The template leaves margins around it for the labels.
WIDTH = 600
HEIGHT = 260
TIMES_HEIGHT = 150
# Sides that are level are drawn this far apart, so that none hides another.
LANE = 5
MAX_TIME_TICKS = 6
MARKS = {"upheld": "✓", "rejected": "✗"}


@dataclass(frozen=True)
class Line:
    name: str
    path: str
    piles: int
    needed: int


@dataclass(frozen=True)
class RaceChart:
    """Each tick and each call is its position along its axis, and its label."""

    lines: list[Line]
    pile_ticks: list[tuple[float, str]]
    time_ticks: list[tuple[float, str]]
    calls: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT


@dataclass(frozen=True)
class TimesChart:
    """Each dot is its x, its y and its win."""

    dots: list[tuple[float, float, WinningTime]]
    time_ticks: list[tuple[float, str]]
    width: int = WIDTH
    height: int = TIMES_HEIGHT


def race_chart(game: GameRecord) -> RaceChart | None:
    """Finished piles against time, one stepped line a side. None if no pile was seen."""
    if not game.race:
        return None
    span_s = max(game.duration_s, *(step.at for step in game.race), 1.0)
    top = max(*game.needed, *(step.piles for step in game.race), 1)

    def x(at: float) -> float:
        return round(WIDTH * min(max(at / span_s, 0), 1), 1)

    def y(piles: int) -> float:
        return round(HEIGHT * (1 - piles / top), 1)

    def line(side: int) -> Line:
        lane = LANE * (side - (len(game.sides) - 1) / 2)
        steps = sorted((step for step in game.race if step.side == side), key=lambda step: step.at)
        moves = "".join(f"H{x(step.at)}V{y(step.piles) + lane:.1f}" for step in steps)
        path = f"M0 {y(0) + lane}{moves}H{WIDTH}"
        piles = steps[-1].piles if steps else 0
        return Line(side_name(game.sides[side]), path, piles, game.needed[side])

    return RaceChart(
        lines=[line(side) for side in range(len(game.sides))],
        pile_ticks=[(y(piles), str(piles)) for piles in range(top + 1)],
        time_ticks=[(x(at), label) for at, label in _time_ticks(span_s)],
        calls=[(x(call.at), MARKS[call.ruling]) for call in game.rulings if call.ruling in MARKS],
    )


def times_chart(times: Times) -> TimesChart | None:
    """The wins in order, evenly spaced, since games come in evenings. None for a single one."""
    wins = times.latest
    if len(wins) < 2:
        return None
    top_s = max(*(win.duration_s for win in wins), 1.0)

    def y(seconds: float) -> float:
        return round(TIMES_HEIGHT * (1 - max(seconds, 0) / top_s), 1)

    step = WIDTH / (len(wins) - 1)
    return TimesChart(
        dots=[(round(number * step, 1), y(win.duration_s), win) for number, win in enumerate(wins)],
        time_ticks=[(y(at), label) for at, label in _time_ticks(top_s)],
    )


def _time_ticks(span_s: float) -> list[tuple[int, str]]:
    tick_s = 5 if span_s < 5 * MAX_TIME_TICKS else 15
    while span_s / tick_s >= MAX_TIME_TICKS:
        tick_s *= 2
    return [(at, f"{at // 60}:{at % 60:02}") for at in range(0, int(span_s) + 1, tick_s)]
