"""Draws a course's rounds on other cores, a little ahead of the training."""

import pickle
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import psutil

from companion.training.lessons import Course, Round

# Windows names its priorities, and the others count them.
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)


def rounds_from(first: int, course: Course, workers: int) -> Iterator[Round]:
    ahead: deque[Future[Path]] = deque()
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(workers, get_context("spawn"), _give_way) as pool,
    ):
        for number in range(first, course.rounds):
            ahead.append(pool.submit(_write, course, number, Path(folder, str(number))))
            if len(ahead) > 1.5 * workers:
                yield _take(ahead.popleft().result())
        yield from (_take(each.result()) for each in ahead)


def _give_way() -> None:
    """Training goes at the pace of one core, which drawing must not take from it."""
    cv2.setNumThreads(1)
    psutil.Process().nice(_LOW_PRIORITY)


def _write(course: Course, number: int, file: Path) -> Path:
    """A round is too large for the pool's own pipe, which would keep a GPU waiting."""
    with file.open("wb") as stream:
        pickle.dump(course.round(number), stream, pickle.HIGHEST_PROTOCOL)
    return file


def _take(file: Path) -> Round:
    with file.open("rb") as stream:
        examples: Round = pickle.load(stream)
    file.unlink()
    return examples
