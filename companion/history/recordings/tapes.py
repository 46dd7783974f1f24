"""Where a recording's chunks go: to memory always, and to a file if one was asked for."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from companion.history.recordings.chunks import SIGNATURE, SUFFIX

_BLOCK_BYTES = 1 << 20


class MemoryTape:
    """Packed chunks, of which the oldest can be dropped. The header stays, and notes go last."""

    def __init__(self, header: bytes) -> None:
        self._header = header
        self._notes: deque[bytes] = deque()
        # Each run begins with a key frame, so what is left after dropping one still decodes.
        self._runs: deque[list[bytes]] = deque([[]])
        self.size_bytes = len(header)

    def add(self, packed: bytes, *, is_note: bool = False, is_key: bool = False) -> None:
        if is_key:
            self._runs.append([])
        (self._notes if is_note else self._runs[-1]).append(packed)
        self.size_bytes += len(packed)

    def trim(self, max_bytes: int) -> None:
        while self.size_bytes > max_bytes:
            if len(self._runs) > 1:
                dropped = self._runs.popleft()
            elif run := self._runs[0]:
                # Sound with no camera. Or frames past all reason, unseen until the next key frame.
                half = (len(run) + 1) // 2
                dropped, self._runs[0] = run[:half], run[half:]
            elif self._notes:
                dropped = [self._notes.popleft()]
            else:
                return
            self.size_bytes -= sum(map(len, dropped))

    def chunks(self) -> list[bytes]:
        return [self._header, *self._notes, *(packed for run in self._runs for packed in run)]


class FileTape:
    """A new file in the folder, named for the time. Methods raise OSError."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        stem = f"game-{datetime.now():%Y-%m-%d-%H%M%S}"
        for number in count(1):
            self.path = folder / f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}"
            with suppress(FileExistsError):
                self._file: BinaryIO = self.path.open("xb")
                break
        self.size_bytes = 0

    def add(self, packed: bytes) -> None:
        """Handed to the system at once, so that killing the program loses none of it."""
        self.size_bytes += self._file.write(packed if self.size_bytes else SIGNATURE + packed)
        self._file.flush()

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self, keep: bool) -> None:
        with suppress(OSError):  # Whatever could not be written has been reported already.
            self._file.close()
        if not keep:
            self.path.unlink(missing_ok=True)

    def reopen(self) -> None:
        self._file = self.path.open("r+b")
        self._file.seek(self.size_bytes)

    def blocks(self) -> Iterator[bytes]:
        """The file as it stands now."""
        return _blocks(self.path.open("rb"), self.size_bytes)


def _blocks(file: BinaryIO, size_bytes: int) -> Iterator[bytes]:
    with file:
        for start in range(0, size_bytes, _BLOCK_BYTES):
            yield file.read(min(_BLOCK_BYTES, size_bytes - start))
