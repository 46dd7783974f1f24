"""One game being recorded. Only the recorder's own thread touches it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from companion.history.problems import Problems
from companion.history.recordings.chunks import SIGNATURE, Frame, Seal, pack
from companion.history.recordings.stillness import Stillness
from companion.history.recordings.tapes import FileTape, MemoryTape
from companion.media.frame_codec import FrameEncoder
from companion.media.pictures import Picture

# For each frame. Memory holds three minutes of busy play at this. A file has room for more.
MEMORY_BUDGET_BYTES, FILE_BUDGET_BYTES = 20_000, 80_000


class RecordedGame:
    def __init__(self, header: bytes, folder: Path | None, problems: Problems) -> None:
        self.memory = MemoryTape(header)
        self.dropped_frames = 0
        self._problems = problems
        self._budget_bytes = FILE_BUDGET_BYTES if folder else MEMORY_BUDGET_BYTES
        self._begin_coding()
        self._file: FileTape | None = None
        self._file_is_whole = False
        if folder is not None:
            with self._writing():
                self._file = FileTape(folder)
                self._file.add(header)
                self._file_is_whole = True
                problems.clear("disk")
            if not self._file_is_whole:
                self._close_file(keep=False)

    def add_frame(self, at: float, picture: Picture) -> None:
        is_news = self._stillness.is_news(at, picture)
        packet, is_key = self._encoder.encode(picture) if is_news else (b"", False)
        height, width = picture.shape[:2]
        self.add(pack(Frame(at, (width, height), packet, is_key)), is_key=is_key)

    def add(self, packed: bytes, *, is_note: bool = False, is_key: bool = False) -> None:
        self.memory.add(packed, is_note=is_note, is_key=is_key)
        if self._file and self._file_is_whole:
            with self._writing():
                self._file.add(packed)

    def seal(self) -> None:
        self.add(pack(Seal(self.dropped_frames)))
        if self._file and self._file_is_whole:
            with self._writing():
                self._file.sync()

    def finish(self, keep: bool) -> None:
        if keep:
            self.seal()
        self._close_file(keep)
        self._begin_coding()  # The old encoder holds several frames.

    def reopen(self) -> None:
        if self._file and self._file_is_whole:
            with self._writing():
                self._file.reopen()

    def as_one_file(self) -> Iterator[bytes]:
        """Sealed as it stands. From the disk if that has it all, since memory may not."""
        blocks = iter([SIGNATURE, *self.memory.chunks()])
        if self._file and self._file_is_whole:
            with suppress(OSError):  # Someone has moved it.
                blocks = self._file.blocks()
        return chain(blocks, [pack(Seal(self.dropped_frames))])

    def _begin_coding(self) -> None:
        self._encoder, self._stillness = FrameEncoder(self._budget_bytes), Stillness()

    def _close_file(self, keep: bool) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close(keep)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._file_is_whole = False
            self._problems.report(
                "disk", f"Recording has stopped: {error.strerror}. The game goes on."
            )
