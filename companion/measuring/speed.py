"""Times the product beside stock YOLO, on the same 1080p frames and cores."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from companion.measuring import pace
from companion.measuring.composed import CONDITIONS, claim_table
from companion.media.pictures import load_picture, save_picture
from companion.simulation.art.library import Art
from companion.simulation.games.conditions import CALM
from companion.vision.models.runtime import CORES, Network
from companion.vision.reading.recogniser import Recogniser

_TABLES = 5
# The first turn only warms up.
_TURNS = 6
_BASELINE_PADDING_PX = 8
# A longer game repeats itself, so the clean one need not.
_LONGEST_CLEAN_S = 60.0

_Job = Callable[[Path], object]


@dataclass(frozen=True)
class Speed:
    """Times are medians unless they say otherwise.

    The `steady` figures are from a clean picture. The rest of the game's are from a poor one, and
    `poor_picture_cost` is its CPU time over the clean one's.
    """

    full_read_ms: float
    steady_frame_ms: float
    steady_frame_mean_ms: float
    baseline_ms: float | None
    verdict_delay_s: float | None
    peak_memory_mb: float
    memory_growth_mb: float
    proven_verdict_delay_s: float | None
    fan_confirmed_s: float | None
    real_time_share: float
    cores: float
    poor_picture_cost: float


def measure_speed(recogniser: Recogniser, baseline: Path | None, game_s: float) -> Speed:
    poor = pace.busy_load(recogniser, game_s, pace.POOR_PICTURE)
    clean = pace.busy_load(recogniser, min(game_s, _LONGEST_CLEAN_S), CALM)
    with TemporaryDirectory() as folder:
        photos = list(_table_photos(Path(folder)))
        jobs: list[_Job] = [lambda photo: recogniser.read(load_picture(photo))]
        # The product's own settings save memory, and would slow so large a model by a fifth.
        jobs += [partial(_detect, Network(baseline, CORES, keeps_room=True))] if baseline else []
        full_read_ms, *baseline_ms = _medians_ms(jobs, photos)
    return Speed(
        full_read_ms,
        clean.frame_ms,
        clean.frame_mean_ms,
        baseline_ms[0] if baseline_ms else None,
        pace.verdict_delay_s(recogniser),
        poor.peak_memory_mb,
        poor.memory_growth_mb,
        pace.proven_verdict_delay_s(recogniser),
        pace.fan_confirmed_s(recogniser),
        poor.real_time_share,
        poor.cores,
        poor.cores / clean.cores,
    )


def _table_photos(folder: Path) -> Iterator[Path]:
    for seed in range(_TABLES):
        rng = np.random.default_rng(seed)
        table = claim_table(Art(), CONDITIONS[0], rng)
        save_picture(folder / f"{seed}.jpg", table.setting.photograph(table.canvas, rng))
        yield folder / f"{seed}.jpg"


def _medians_ms(jobs: list[_Job], photos: list[Path]) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine costs them all alike."""
    turns = [[[_timed_ms(job, each) for each in photos] for job in jobs] for _ in range(_TURNS)]
    return [float(each) for each in np.median(turns[1:], axis=(0, 2))]


def _timed_ms(job: _Job, photo: Path) -> float:
    start = time.perf_counter()
    job(photo)
    return (time.perf_counter() - start) * 1000


def _detect(baseline: Network, photo: Path) -> object:
    """Like the product, it starts from the JPEG file. Its boxes are not made into piles."""
    padding = 0, _BASELINE_PADDING_PX, 0, 0
    padded = cv2.copyMakeBorder(load_picture(photo), *padding, cv2.BORDER_CONSTANT)
    return baseline(cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True))
