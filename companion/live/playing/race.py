"""How many piles each side had finished, and when."""

from collections.abc import Callable, Iterable

from companion.game.ledger.tally import Tally
from companion.game.lineup import Side
from companion.history import RaceStep


class Race:
    """Times are on the game's clock."""

    def __init__(self, sides: tuple[Side, ...], steps: Iterable[RaceStep] = ()) -> None:
        self.steps = list(steps)
        self.last_piles: dict[int, tuple[float, float]] = {}
        """For each finished side, the span in which its last pile came up."""
        self._sides = sides

    def piles_at(self, side: Side) -> list[float]:
        """When the side first had one pile, two piles and so on."""
        return first_reached(self.steps, side.index)

    def see(self, tally: Tally, clock_s: Callable[[float], float], only_gains: bool) -> None:
        for side in self._sides:
            had = next((step.piles for step in reversed(self.steps) if step.side == side.index), 0)
            has = min(tally.finished(side.index), side.piles_needed)
            if has == had or (only_gains and has < had):
                continue
            finished = [known for known in tally.of(side.index) if known.is_finished]
            last = max(finished, key=lambda known: known.first_seen, default=None)
            at = clock_s(last.first_seen if last and has > had else tally.at)
            self.steps.append(
                RaceStep(max([at, *(s.at for s in self.steps[-1:])]), side.index, has)
            )
            self.last_piles.pop(side.index, None)
            if last and has == side.piles_needed:
                earliest = last.first_seen if last.not_up_at is None else last.not_up_at
                self.last_piles[side.index] = clock_s(earliest), clock_s(last.first_seen)


def first_reached(steps: Iterable[RaceStep], side: int) -> list[float]:
    times: list[float] = []
    for step in steps:
        if step.side == side:
            times += [step.at] * (step.piles - len(times))
    return times
