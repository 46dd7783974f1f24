"""Recording games on a thread of its own, so that no ruling ever waits for it."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from companion.errors import InputError
from companion.history.problems import Problems
from companion.history.recordings import chunks
from companion.history.recordings.chunks import Event, Header, Samples, pack
from companion.history.recordings.recorded_game import RecordedGame
from companion.history.recordings.recording import Recording
from companion.language import tr
from companion.media.pictures import Picture

# For one game. The referee must stay under 450 MB.
MAX_MEMORY_BYTES = 50_000_000
# Unless recording was asked for, every other frame of 30 a second is left out, to spare the CPU.
MEMORY_FRAME_GAP_S = 0.045
# Once this share of the memory is used, five frames a second are kept, which a replay can follow.
SPARING_FROM_SHARE, SPARING_FRAME_GAP_S = 1 / 3, 0.19
# A 1080p frame waits as 6 MB. This many ride out a third of a second's delay.
MAX_WAITING_FRAMES = 5
# Minutes of sound. Only a disk that has hung leaves this much waiting.
MAX_WAITING_JOBS = 5000
# How long a download, or quitting, waits for a disk that has hung.
PATIENCE_S = 10.0

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")


class _Job(NamedTuple):
    run: Callable[[], object]
    frame_at: float | None = None


class Recorder:
    """Keeps the latest game in memory and, given a folder, each game in one file there.

    Any thread may call it. Only `download`, `recording` and `close` wait. What is given between
    `finish` and the next `begin` is ignored. Raises InputError if the folder cannot be made.
    """

    def __init__(self, folder: Path | None, max_memory_bytes: int = MAX_MEMORY_BYTES) -> None:
        try:
            if folder is not None:
                folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(f"cannot record to {folder}: {error.strerror}") from None
        self._folder, self._max_memory_bytes = folder, max_memory_bytes
        self._problems = Problems()
        self._jobs: deque[_Job | None] = deque()
        self._changed = threading.Condition()
        self._dropped_frames = 0
        self._frame_at = -math.inf
        # Only the thread changes these.
        self._open: RecordedGame | None = None
        self._finished: RecordedGame | None = None
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def problem(self) -> str | None:
        """Why this game is not being recorded, in words for the screen."""
        return self._problems.text

    @property
    def has_lost_its_start(self) -> bool:
        """Whether the latest game that started has outgrown the memory, with no file to hold it."""
        games = (game for game in (self._open, self._finished) if game and game.started)
        return any(game.has_lost_its_start for game in games)

    def begin(self, header: Mapping[str, Any]) -> None:
        """A deal is beginning. Any game that is still open is finished."""
        packed = pack(Header(chunks.FORMAT, dict(header)))
        self._put(_Job(lambda: self._begin(packed)))

    def start(self) -> None:
        """The game has started, so it is kept, with the end of its deal."""
        self._put(_Job(self._start))

    def frame(self, at: float, picture: Picture, *, is_judged: bool = False) -> None:
        """The picture is not copied, so nobody may draw on it afterwards.

        One that `is_judged`, by a call that waits, is kept however short the memory is.
        """
        used_bytes = game.memory.size_bytes if (game := self._open) else 0
        is_sparing = used_bytes > SPARING_FROM_SHARE * self._max_memory_bytes and not is_judged
        gap_s = SPARING_FRAME_GAP_S if is_sparing else MEMORY_FRAME_GAP_S
        if self._folder is None and 0 <= at - self._frame_at < gap_s:
            return
        self._frame_at = at
        self._record(lambda game: game.add_frame(at, picture), frame_at=at)

    def sound(self, at: float, samples: NDArray[Any], rate: int, seat: str | None = None) -> None:
        """`samples` is (n,) or (n, channels): 16-bit, or floats from -1 to 1. `at` is its start."""
        if samples.dtype.kind == "f":
            scaled = np.rint(np.nan_to_num(samples) * chunks.FULL_SCALE)
            samples = scaled.clip(-chunks.FULL_SCALE, chunks.FULL_SCALE - 1)
        channels = samples.shape[1] if samples.ndim > 1 else 1
        block = Samples(at, int(rate), channels, seat, samples.astype("<i2").tobytes())
        if len(self._jobs) < MAX_WAITING_JOBS:
            self._record(lambda game: game.add_sound(block))

    def note(self, at: float, event: Mapping[str, Any]) -> None:
        packed = pack(Event(at, dict(event)))
        self._record(lambda game: game.add_note(packed))

    def seal(self) -> None:
        """The entry is whole as it stands, though more may be added."""
        self._record(RecordedGame.seal)

    def finish(self) -> None:
        """End the game. A deal that led to none is dropped."""
        self._put(_Job(self._finish))

    def forget(self) -> None:
        """Drop the last finished game from memory."""
        self._put(_Job(self._forget))

    def reopen(self) -> None:
        """Drop the deal, and go on with the game before it."""
        self._put(_Job(self._reopen))

    def download(self, *, finished: bool = False) -> Iterator[bytes]:
        """The bytes of one file: the open game so far, or else the last one that was kept.

        With `finished`, always the latter. Raises InputError if there is no such game.
        """
        return self._ask(RecordedGame.as_one_file, finished)

    def recording(self, *, finished: bool = False) -> Recording:
        """As much of the same game as is still in memory."""
        packed = self._ask(lambda game: game.in_memory(), finished)
        return Recording("the recording", lambda: map(chunks.unpack, packed))

    def close(self) -> None:
        """An open game is finished and kept."""
        self.finish()
        self._put(None)
        self._thread.join(PATIENCE_S)

    # On the callers' threads

    def _record(self, add: Callable[[RecordedGame], None], frame_at: float | None = None) -> None:
        self._put(_Job(lambda: self._add(add), frame_at))

    def _put(self, job: _Job | None) -> None:
        with self._changed:
            self._jobs.append(job)
            if job and job.frame_at is not None:
                self._thin_frames()
            self._changed.notify()

    def _thin_frames(self) -> None:
        """Drop the waiting frame that leaves the smallest gap, so that the rest stay even."""
        frames = [
            (job.frame_at, place)
            for place, job in enumerate(self._jobs)
            if job and job.frame_at is not None
        ]
        if len(frames) > MAX_WAITING_FRAMES:
            threes = zip(frames, frames[1:], frames[2:], strict=False)
            # Of equal gaps the latest, since a frame that is soon due is best left to be kept.
            _, place = min((after[0] - before[0], -it[1]) for before, it, after in threes)
            del self._jobs[-place]
            self._dropped_frames += 1

    def _ask(self, question: Callable[[RecordedGame], _Result], finished: bool) -> _Result:
        answer: Future[_Result] = Future()

        def reply() -> None:
            if game := self._finished if finished else self._open or self._finished:
                answer.set_result(question(game))
            else:
                answer.set_exception(InputError(tr("No game has been recorded.")))

        self._put(_Job(reply))
        try:
            return answer.result(PATIENCE_S)
        except TimeoutError:
            raise InputError(tr("The recording is not ready. Try again.")) from None

    # On the recorder's thread

    def _work(self) -> None:
        while job := self._next_job():
            try:
                job.run()
            except Exception as error:
                log.debug("recording failed", exc_info=True)
                self._problems.report(
                    "fault", tr("Part of this game was not recorded: {error}", error=error)
                )

    def _next_job(self) -> _Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs)
            if self._open:
                self._open.dropped_frames += self._dropped_frames
            self._dropped_frames = 0
            return self._jobs.popleft()

    def _begin(self, header: bytes) -> None:
        self._finish()
        self._problems.clear("fault")
        self._open = RecordedGame(header, self._folder, self._problems)

    def _start(self) -> None:
        self._forget()
        self._add(RecordedGame.start)

    def _forget(self) -> None:
        self._finished = None

    def _reopen(self) -> None:
        self._open, self._finished = self._finished, None
        if self._open:
            self._open.reopen()

    def _add(self, add: Callable[[RecordedGame], None]) -> None:
        if game := self._open:
            add(game)
            game.memory.trim(self._max_memory_bytes)

    def _finish(self) -> None:
        game, self._open = self._open, None
        if game and game.started:
            game.finish()
            self._finished = game
