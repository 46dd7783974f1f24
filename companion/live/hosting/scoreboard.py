"""Who is playing, by which rules, and the score."""

from dataclasses import dataclass, replace

from companion.game.house import HouseRules, Match
from companion.game.lineup import LineUp, Side

LOPSIDED_GAMES = 3
"""After this many wins in a row, a handicap is offered."""

FEWEST_PILES = 3
"""A side with fewer piles than this is not offered fewer still."""


@dataclass(frozen=True)
class Scoreboard:
    """`run` has the winning side of each game since the piles were last split."""

    line_up: LineUp
    rules: HouseRules
    wins: tuple[int, ...]
    run: tuple[int | None, ...] = ()

    @classmethod
    def fresh(cls, line_up: LineUp, rules: HouseRules) -> "Scoreboard":
        return cls(line_up, rules, (0,) * len(line_up.sides))

    @property
    def match(self) -> Match:
        return Match(self.wins, self.rules.first_to)

    def after(self, winner: Side | None) -> "Scoreboard":
        side = winner.index if winner else None
        return replace(self, wins=self.match.after(side).wins, run=(*self.run, side))

    def for_next_game(self) -> "Scoreboard":
        """A match that has been won starts afresh."""
        return self if self.match.champion is None else replace(self, wins=(0,) * len(self.wins))

    def changed(self, line_up: LineUp, rules: HouseRules, new_match: bool | None) -> "Scoreboard":
        """Unless `new_match` says, the score is kept while any of its players stays."""
        old = self.line_up
        if new_match is None:
            new_match = not set(old.players) & set(line_up.players)
        if new_match or (len(old.sides), old.teams) != (len(line_up.sides), line_up.teams):
            return self.fresh(line_up, rules)
        scores = {frozenset(side.players): self.wins[side.index] for side in old.sides}
        teams = [frozenset(side.players) for side in line_up.sides]
        wins = tuple(scores[team] for team in teams) if set(teams) == set(scores) else self.wins
        same_terms = (line_up, rules.head_starts_s) == (old, self.rules.head_starts_s)
        return Scoreboard(line_up, rules, wins, self.run if same_terms else ())

    @property
    def handicap(self) -> tuple[Side, tuple[int, ...]] | None:
        """After a lopsided run: who keeps winning, and a split that gives them one more pile."""
        run, sides = self.run[-LOPSIDED_GAMES:], self.line_up.sides
        if len(run) < LOPSIDED_GAMES or len(set(run)) > 1 or run[0] is None:
            return None
        leader = sides[run[0]]
        givers = [side for side in sides if side != leader and side.piles_needed >= FEWEST_PILES]
        if not givers:
            return None
        giver = min(givers, key=lambda side: (self.wins[side.index], -side.piles_needed))
        return leader, tuple(s.piles_needed + (s == leader) - (s == giver) for s in sides)
