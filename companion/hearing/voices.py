"""What the sound check learnt of each player."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.hearing.phrase import DEFAULT_PHRASE, check_phrase
from companion.hearing.takes import Take

TAKES_WANTED = 3


@dataclass(frozen=True)
class Report:
    """How well the table's microphone tells the players apart."""

    good: bool
    advice: str  # One or two sentences, fit to show as they are.
    alike: tuple[tuple[str, str], ...] = ()  # Pairs that would often be "cannot tell".
    missing: tuple[str, ...] = ()  # Players with too few takes.


class Voices:
    def __init__(self, phrase: str = DEFAULT_PHRASE) -> None:
        self.phrase = check_phrase(phrase)
        self._takes: dict[str, tuple[Take, ...]] = {}

    @property
    def players(self) -> list[str]:
        return list(self._takes)

    def takes(self, player: str) -> tuple[Take, ...]:
        return self._takes.get(player, ())

    def count(self, player: str) -> int:
        return len(self.takes(player))

    def learn(self, player: str, take: Take) -> None:
        self._takes[player] = (*self.takes(player), take)

    def forget(self, player: str) -> None:
        self._takes.pop(player, None)

    def report(self, players: Sequence[str]) -> Report:
        missing = tuple(player for player in players if self.count(player) < TAKES_WANTED)
        return Report(False, "Voices are not told apart yet: use keys.", missing=missing)
