"""Measures the whole referee: each ending, in each line-up, as a video file through `replay`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from companion.game.lineup import LineUp
from companion.live.replay import replay
from companion.media.video import video_frames
from companion.simulation.art.library import Art
from companion.simulation.games.endings import DEMO_PLAYERS, Ending, endgame
from companion.simulation.games.filming import write_video
from companion.simulation.scenes.tables import Setting
from companion.vision.reading.recogniser import Recogniser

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


def referee_endgames(recogniser: Recogniser, art: Art, seed: int = 0) -> Iterator[EndgameResult]:
    with TemporaryDirectory() as folder:
        video = Path(folder) / "endgame.mp4"
        for number, (ending, line_up) in enumerate(product(Ending, LINE_UPS), seed * 100):
            setting = Setting.any(art, np.random.default_rng([3, number]))
            game = endgame(ending, line_up.players, line_up.teams, number, setting)
            write_video(game, video)
            replayed = replay(video_frames(video), line_up, game.calls, recogniser)
            rulings = tuple(ruling.decision.value for ruling in replayed.rulings)
            right = (rulings, replayed.winner) == (game.rulings, game.winner)
            yield EndgameResult(ending, line_up, right, tuple(r.reason for r in replayed.rulings))
