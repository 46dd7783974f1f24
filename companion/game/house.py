"""House rules, and matches of several games."""

from dataclasses import dataclass

from companion.errors import InputError

USUAL_CALL = "James Bond"

MAX_PHRASE_LENGTH = 40
"""In characters. A call has to be shouted in about a second."""

TIME_LIMITS_S = (10, 3600)
MAX_FIRST_TO = 20


@dataclass(frozen=True)
class HouseRules:
    """All off by default. `first_to` is how many games win the match, or None to play on."""

    phrase: str = USUAL_CALL
    false_call_loses: bool = False
    time_limit_s: float | None = None
    first_to: int | None = None

    def __post_init__(self) -> None:
        problems = []
        if not any(map(str.isalpha, self.phrase)) or not self.phrase.isprintable():
            problems.append("The call needs a word to shout.")
        if len(self.phrase) > MAX_PHRASE_LENGTH:
            problems.append(f"The call may have at most {MAX_PHRASE_LENGTH} characters.")
        shortest, longest = TIME_LIMITS_S
        if self.time_limit_s is not None and not shortest <= self.time_limit_s <= longest:
            problems.append(f"A time limit is from {shortest} seconds to {longest // 60} minutes.")
        if self.first_to is not None and not 1 <= self.first_to <= MAX_FIRST_TO:
            problems.append(f"A match is to between 1 and {MAX_FIRST_TO} wins.")
        if problems:
            raise InputError(" ".join(problems))


@dataclass(frozen=True)
class Match:
    """Each side's wins so far."""

    wins: tuple[int, ...]
    first_to: int | None = None

    def after(self, winning_side: int | None) -> "Match":
        wins = tuple(count + (side == winning_side) for side, count in enumerate(self.wins))
        return Match(wins, self.first_to)

    @property
    def champion(self) -> int | None:
        """The side that has won the match, if any has."""
        if self.first_to is None or max(self.wins) < self.first_to:
            return None
        return self.wins.index(max(self.wins))
