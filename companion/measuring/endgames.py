"""Measures the whole referee: each ending, in each line-up, as a video file through `replay`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from companion.game.lineup import LineUp
from companion.live.replay import replay
from companion.simulation.art import Art
from companion.simulation.games import DEMO_PLAYERS, Ending, endgame
from companion.simulation.recording import write_video
from companion.simulation.tables import Stage
from companion.vision.reader import CardReader
from companion.vision.video import video_frames

LINE_UPS = (
    LineUp(DEMO_PLAYERS[:2]),
    LineUp(DEMO_PLAYERS[:3]),
    LineUp(DEMO_PLAYERS),
    LineUp(DEMO_PLAYERS, teams=True),
)


@dataclass(frozen=True)
class EndgameResult:
    ending: Ending
    line_up: LineUp
    right: bool
    reasons: tuple[str, ...]


def referee_endgames(reader: CardReader, art: Art, seed: int = 0) -> Iterator[EndgameResult]:
    with TemporaryDirectory() as folder:
        video = Path(folder) / "endgame.mp4"
        for number, (ending, line_up) in enumerate(product(Ending, LINE_UPS), seed * 100):
            stage = Stage.any(art, np.random.default_rng([3, number]))
            game = endgame(ending, line_up.players, line_up.teams, number, stage)
            write_video(game, video)
            replayed = replay(video_frames(video), line_up, game.calls, reader)
            rulings = tuple(ruling.decision.value for ruling in replayed.rulings)
            right = (rulings, replayed.winner) == (game.rulings, game.winner)
            yield EndgameResult(ending, line_up, right, tuple(r.reason for r in replayed.rulings))
