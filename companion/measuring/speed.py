"""Times the product beside stock YOLO, on the same 1080p frames and cores."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import TypeVar

import cv2
import numpy as np
import psutil

from companion.game.lineup import LineUp
from companion.game.referee.rulings import Decision
from companion.live.replay import replay
from companion.measuring.composed import CONDITIONS, claim_table
from companion.media.pictures import Picture, load_picture, save_picture
from companion.simulation.art.library import Art
from companion.simulation.games.endings import Ending, busy_game, endgame
from companion.simulation.games.filming import timed_frames
from companion.vision.models.runtime import Network
from companion.vision.reading.recogniser import Recogniser
from companion.vision.tracking.tracker import Tracker

_FPS = 30
_TABLES = 5
_REPEATS = 3
_BASELINE_PADDING_PX = 8
# A long game repeats this much of a script.
_LOOP_S = 60.0
_MB = 2**20
_T = TypeVar("_T")


@dataclass(frozen=True)
class Speed:
    """Medians, but for `steady_frame_mean_ms`, which spreads the frames that are read over all.

    `memory_growth_mb` is from a tenth of the way through the game to its end.
    """

    full_read_ms: float
    steady_frame_ms: float
    steady_frame_mean_ms: float
    baseline_ms: float | None
    verdict_delay_s: float | None
    peak_memory_mb: float
    memory_growth_mb: float


def measure_speed(recogniser: Recogniser, baseline: Path | None, game_s: float) -> Speed:
    frame_ms, memory_mb = _play(recogniser, game_s)
    delay_s = _verdict_delay_s(recogniser)
    with TemporaryDirectory() as folder:
        photos = list(_table_photos(Path(folder)))
        full_read_ms = _median_ms(lambda photo: recogniser.read(load_picture(photo)), photos)
        # Taken now, so that it leaves out the baseline's own memory.
        peak_mb = max(*memory_mb, _memory_mb())
        baseline_ms = _baseline_ms(Network(baseline), photos) if baseline else None
    growth_mb = memory_mb[-1] - memory_mb[len(memory_mb) // 10]
    return Speed(
        full_read_ms, median(frame_ms), mean(frame_ms), baseline_ms, delay_s, peak_mb, growth_mb
    )


def _table_photos(folder: Path) -> Iterator[Path]:
    for seed in range(_TABLES):
        rng = np.random.default_rng(seed)
        table = claim_table(Art(), CONDITIONS[0], rng)
        save_picture(folder / f"{seed}.jpg", table.setting.photograph(table.canvas, rng))
        yield folder / f"{seed}.jpg"


def _median_ms(job: Callable[[_T], object], inputs: list[_T]) -> float:
    job(inputs[0])
    return median(_timed_ms(job, each) for each in inputs * _REPEATS)


def _timed_ms(job: Callable[[_T], object], given: _T) -> float:
    start = time.perf_counter()
    job(given)
    return (time.perf_counter() - start) * 1000


def _baseline_ms(network: Network, photos: list[Path]) -> float:
    """The network alone: the baseline is not charged for decoding, or for making its input."""
    padded = (
        cv2.copyMakeBorder(load_picture(photo), 0, _BASELINE_PADDING_PX, 0, 0, cv2.BORDER_CONSTANT)
        for photo in photos
    )
    return _median_ms(network, [cv2.dnn.blobFromImage(p, 1 / 255, swapRB=True) for p in padded])


def _play(recogniser: Recogniser, game_s: float) -> tuple[list[float], list[float]]:
    """The time that each frame of a busy game takes, and the memory in use each second."""
    watcher, frame_ms, memory_mb = Tracker(recogniser), [], []
    game = busy_game(_LOOP_S)
    for number in range(round(game_s * _FPS) + 1):
        at = number / _FPS
        frame = game.frame(at % _LOOP_S)
        frame_ms.append(_timed_ms(lambda timed: watcher.observe(*timed), (frame, at)))
        if number % _FPS == 0:
            memory_mb.append(_memory_mb())
    return frame_ms[1:], memory_mb


def _verdict_delay_s(recogniser: Recogniser) -> float | None:
    """From the hand being gone to the ruling: the frames waited for, and the time on the last."""
    game = endgame(Ending.HAND_OVER, ("A", "B"))
    handed_over = 0.0

    def frames() -> Iterator[tuple[float, Picture]]:
        nonlocal handed_over
        for timed in timed_frames(game, _FPS):
            handed_over = time.perf_counter()
            yield timed

    [ruling] = replay(frames(), LineUp(game.players), game.calls, recogniser).rulings
    working_s = time.perf_counter() - handed_over
    if ruling.decision is not Decision.UPHELD or not ruling.finding or ruling.finding.at is None:
        return None
    # Counted from when the hand starts to lift, which is before the pile can be seen.
    return ruling.finding.at - game.reaches[-1].end_s + working_s


def _memory_mb() -> float:
    return psutil.Process().memory_info().rss / _MB
