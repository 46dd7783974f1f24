"""Times the product beside stock YOLO, on the same 1080p frames and cores."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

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
_REPEATS = 3
_BASELINE_PADDING_PX = 8
# A longer game repeats itself, so the clean one need not.
_LONGEST_CLEAN_S = 60.0
_T = TypeVar("_T")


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
        full_read_ms = _median_ms(lambda photo: recogniser.read(load_picture(photo)), photos)
        baseline_ms = _baseline_ms(Network(baseline, CORES), photos) if baseline else None
    return Speed(
        full_read_ms,
        clean.frame_ms,
        clean.frame_mean_ms,
        baseline_ms,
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


def _median_ms(job: Callable[[_T], object], inputs: list[_T]) -> float:
    job(inputs[0])
    return median(_timed_ms(job, each) for each in inputs * _REPEATS)


def _timed_ms(job: Callable[[_T], object], given: _T) -> float:
    start = time.perf_counter()
    job(given)
    return (time.perf_counter() - start) * 1000


def _baseline_ms(network: Network, photos: list[Path]) -> float:
    """Like the product, it starts from the JPEG file. Its boxes are not made into piles."""

    def detect(photo: Path) -> object:
        padding = 0, _BASELINE_PADDING_PX, 0, 0
        padded = cv2.copyMakeBorder(load_picture(photo), *padding, cv2.BORDER_CONSTANT)
        return network(cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True))

    return _median_ms(detect, photos)
