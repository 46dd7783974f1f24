"""One connection for every thread, whose failed writes wait for their next chance."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager

from companion.errors import InputError
from companion.history.problems import Problems

Write = Callable[[sqlite3.Connection], object]


class PatientConnection:
    def __init__(self, db: sqlite3.Connection, problems: Problems) -> None:
        self._db = db
        self._problems = problems
        self._lock = threading.RLock()
        self._waiting: dict[Hashable, Write] = {}

    def write(self, writes: Mapping[Hashable, Write]) -> None:
        """Do these and all that wait, in one transaction. Each replaces any with its key."""
        with self._lock:
            for key, write in writes.items():
                self._waiting.pop(key, None)
                self._waiting[key] = write
            try:
                with self._db:
                    for write in self._waiting.values():
                        write(self._db)
            except sqlite3.DatabaseError as error:
                self._problems.report(
                    "saving",
                    f"Games are not being saved: {error}. They will be once that is put right, "
                    "if this program is still running.",
                )
            else:
                self._waiting.clear()
                self._problems.clear("saving")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """For what cannot wait. Raises InputError if the database refuses."""
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.DatabaseError as error:
            raise InputError(f"The history cannot be used just now: {error}.") from None

    def close(self) -> None:
        with self._lock:
            if self._waiting:
                self.write({})
            self._db.close()
