"""Measures the whole referee: simulated games are filmed, and replayed as a recording would be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

import numpy as np

from companion.game.lineup import LineUp
from companion.game.referee.rulings import Decision, Ruling
from companion.game.seating.seats import Seating
from companion.live.replay import replay
from companion.simulation.art.library import Art
from companion.simulation.games.conditions import Conditions
from companion.simulation.games.director import Manner
from companion.simulation.games.endings import DEMO_PLAYERS, Ending, endgame
from companion.simulation.games.filming import compressed_frames
from companion.simulation.games.script import ScriptedGame
from companion.simulation.games.whole_games import whole_game
from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.tables import FULL_HD, Setting
from companion.vision.reading.recogniser import Recogniser

FPS = 10
"""A cheap webcam in a dim room gives no more."""

WHOLE_GAME = "whole game"

_HD = (1280, 720)


@dataclass(frozen=True)
class View:
    name: str
    viewpoint: Viewpoint
    size_wh: tuple[int, int]
    manner: Manner = Manner.UNTIDY


# Seeds take endings, line-ups and views in turn, so that all meet.
LINE_UPS = (
    LineUp(DEMO_PLAYERS[:2]),
    LineUp(DEMO_PLAYERS[:3]),
    LineUp(DEMO_PLAYERS),
    LineUp(DEMO_PLAYERS, teams=True),
)
_ABOVE, _LAPTOP = (
    View("above, 720p", Viewpoint.ABOVE, _HD),
    View("laptop, 720p", Viewpoint.LAPTOP, _HD),
)
VIEWS = (
    _ABOVE,
    _LAPTOP,
    View("60 degrees, 720p", Viewpoint.AT_60, _HD),
    View("above, 1080p", Viewpoint.ABOVE, FULL_HD),
    View("crowded, 720p", Viewpoint.ABOVE, _HD, Manner.CROWDED),
    _LAPTOP,
    View("70 degrees, 1080p", Viewpoint.AT_70, FULL_HD),
)


@dataclass(frozen=True)
class Trial:
    """A simulated game, whose seed settles everything about it."""

    seed: int
    kind: str
    view: str
    game: ScriptedGame


@dataclass(frozen=True)
class Result:
    """What the script says of each call, beside what the referee said with no help."""

    seed: int
    kind: str
    view: str
    line_up: LineUp
    honest: tuple[bool, ...]
    expected: tuple[str, ...]
    expected_winner: str | None
    rulings: tuple[str, ...]
    reasons: tuple[str, ...]
    winner: str | None
    shown_again: bool = False
    """Whether the winner had to hold up piles that had lain fanned, or that she had shown."""
    verdict_s: float | None = None
    """From the start of the winning call to the frame after which it was upheld."""

    @property
    def right(self) -> bool:
        return (self.rulings, self.winner) == (self.expected, self.expected_winner)

    def __str__(self) -> str:
        got = "; ".join(map(": ".join, zip(self.rulings, self.reasons, strict=True)))
        return (
            f"Seed {self.seed}, {self.kind}, {self.view}:"
            f" expected {', '.join(self.expected) or 'no ruling'}; got {got or 'none'}"
        )

    def count(self, honest: bool, decision: Decision) -> int:
        return list(zip_longest(self.honest, self.rulings)).count((honest, decision.value))


@dataclass(frozen=True)
class Figures:
    """`shown` counts the games that were won with every pile shown to the camera at some time.

    A winner can be wrong with no false call, if two good ones are put in the wrong order.
    """

    games: int
    false_calls: int
    false_calls_upheld: int
    honest_calls: int
    honest_calls_rejected: int
    wrong_winners: int
    shown: int
    right_winner_without_a_tap: int
    right_winner_at_first_showing: int
    wholly_right: int
    median_verdict_s: float | None = None

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Figures":
        results = list(results)
        shown = [result for result in results if result.expected_winner]
        won = [result for result in shown if result.winner == result.expected_winner]
        verdicts_s = [result.verdict_s for result in won if result.verdict_s is not None]
        return cls(
            games=len(results),
            false_calls=sum(result.honest.count(False) for result in results),
            false_calls_upheld=sum(result.count(False, Decision.UPHELD) for result in results),
            honest_calls=sum(result.honest.count(True) for result in results),
            honest_calls_rejected=sum(result.count(True, Decision.REJECTED) for result in results),
            wrong_winners=sum(r.winner not in (None, r.expected_winner) for r in results),
            shown=len(shown),
            right_winner_without_a_tap=len(won),
            right_winner_at_first_showing=sum(not result.shown_again for result in won),
            wholly_right=sum(result.right for result in results),
            median_verdict_s=median(verdicts_s) if verdicts_s else None,
        )


def endgame_trial(art: Art, seed: int, obeying: bool = False) -> Trial:
    """Unless its players are `obeying` the screen, it can be filmed with no referee."""
    turn, number = divmod(seed, len(Ending))
    ending, line_up = list(Ending)[number], LINE_UPS[(turn + number) % len(LINE_UPS)]
    view, setting, conditions = filming_of(art, seed, 0)
    players, teams, manner = line_up.players, line_up.teams, view.manner
    game = endgame(ending, players, teams, seed, setting, conditions, art.hands, manner, obeying)
    return Trial(seed, ending.value, view.name, game)


def whole_game_trial(art: Art, seed: int, obeying: bool = False) -> Trial:
    view, setting, conditions = filming_of(art, seed, 1)
    line_up = LINE_UPS[seed % len(LINE_UPS)]
    game = whole_game(line_up, seed, setting, conditions, art.hands, view.manner, obeying)
    return Trial(seed, WHOLE_GAME, view.name, game)


def referee(trial: Trial, recogniser: Recogniser) -> Result:
    """The referee is given the frames, the names and the times of the calls."""
    game = trial.game
    filmed_s = 0.0

    def show_the_players(at: float, rulings: Sequence[Ruling]) -> None:
        nonlocal filmed_s
        filmed_s = at
        if game.obeying:
            game.obeying(at, rulings)

    frames = compressed_frames(game, FPS, thinned=True)
    seating = given_seating(game)
    replayed = replay(
        frames, game.line_up, game.calls, recogniser, seating=seating, on_frame=show_the_players
    )
    upheld = [ruling for ruling in replayed.rulings if ruling.decision is Decision.UPHELD]
    return Result(
        trial.seed,
        trial.kind,
        trial.view,
        game.line_up,
        game.honest,
        game.rulings,
        game.winner,
        tuple(ruling.decision.value for ruling in replayed.rulings),
        tuple(ruling.reason for ruling in replayed.rulings),
        replayed.winner,
        shown_again=filmed_s > game.shows_again_s,
        verdict_s=filmed_s - upheld[0].call.at if upheld else None,
    )


def given_seating(game: ScriptedGame) -> Seating | None:
    """By a laptop they deal on the places that the screen marks, which gives the seats."""
    is_found = game.shows_the_deal and game.setting.viewpoint is not Viewpoint.LAPTOP
    return None if is_found else game.seating


def filming_of(art: Art, seed: int, series: int) -> tuple[View, Setting, Conditions]:
    rng, view = np.random.default_rng([3, series, seed]), VIEWS[seed % len(VIEWS)]
    setting = Setting.any(art, rng, view.size_wh, view.viewpoint)
    may_be_held = view.viewpoint is not Viewpoint.LAPTOP
    return view, setting, Conditions.harsh(rng).lifelike(may_be_held)
