"""One measured share, as the report lists it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """Of `trials` tries at `test`, how many ended in each way."""

    test: str
    trials: int
    outcomes: dict[str, int]
    note: str = ""

    def __str__(self) -> str:
        shares = [
            f"{name} {count / max(1, self.trials):.0%}" for name, count in self.outcomes.items()
        ]
        return f"{self.test:<44} n={self.trials:<4} {', '.join(filter(None, [*shares, self.note]))}"
