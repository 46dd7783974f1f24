"""The one way in to the data folder."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import filelock
import platformdirs

from companion.errors import InputError
from companion.history import database, games
from companion.history.evidence import Evidence
from companion.history.records import GameRecord, LeaderboardRow

DATABASE_NAME = "history.sqlite3"
# An export holds the database for this many games at a time, so that saving never waits long.
EXPORT_BATCH = 100

_KEEP_EVIDENCE = "keep_evidence"

Write = Callable[[sqlite3.Connection], object]


def data_folder(chosen: str | Path | None = None) -> Path:
    """The folder given with --data-dir, or else the platform's usual one."""
    if chosen is None:
        return platformdirs.user_data_path("james-bond-companion", appauthor=False)
    return Path(chosen).expanduser().absolute()


class History:
    """Make one with `open` or `in_memory`, and `close` it.

    A write that fails waits in memory, and is tried again with each later one. Queries and
    deletions raise InputError if the database refuses them.
    """

    def __init__(self, db: sqlite3.Connection, evidence_folder: Path) -> None:
        self._db = db
        self._evidence = Evidence(evidence_folder)
        self._db_lock = threading.RLock()
        self._evidence_lock = threading.Lock()
        self._waiting: dict[tuple[str, str], Write] = {}
        self._problems: dict[str, str] = {}
        self._owns_open_game = True
        self._resources = ExitStack()
        self._resources.callback(db.close)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises InputError only if the folder cannot be made.

        A database that cannot be used is left as it is, and the evening is kept in memory.
        """
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(f"cannot use {folder} for data: {error.strerror}") from None
        path = folder / DATABASE_NAME
        try:
            history = cls(database.connect(path), folder / "evidence")
        except sqlite3.Error as error:
            history = cls.in_memory()
            history._problems["opening"] = (
                f"Games will be forgotten when you quit: {path} cannot be used ({error}). "
                "It has been left as it is. Move it away, or choose another --data-dir."
            )
            return history
        history._claim(folder / "running.lock")
        # A write that changes nothing, so that a read-only file is reported before the first game.
        history._write(
            ("check", ""), lambda db: db.execute(f"PRAGMA user_version = {database.SCHEMA_VERSION}")
        )
        return history

    @classmethod
    def in_memory(cls) -> Self:
        """A history that is gone once closed."""
        scratch = TemporaryDirectory(prefix="companion-")
        history = cls(database.connect(None), Path(scratch.name))
        history._resources.enter_context(scratch)
        return history

    def close(self) -> None:
        with self._db_lock:
            self._flush()
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def problem(self) -> str | None:
        """What is not being saved and why, in words for the screen."""
        return " ".join(self._problems.copy().values()) or None

    # Finished games

    def save_game(self, game: GameRecord) -> None:
        """Store a game, in place of any with its id. If it was the open game, none is open now."""

        def write(db: sqlite3.Connection) -> None:
            games.write(db, game)
            db.execute("DELETE FROM open_game WHERE id = ?", [game.id])

        self._write(("game", game.id), write)

    def withdraw_game(self, game_id: str) -> None:
        """Take back a result, as when a win is overruled and play goes on. Its evidence stays."""
        self._write(
            ("game", game_id), lambda db: db.execute("DELETE FROM games WHERE id = ?", [game_id])
        )

    def delete_game(self, game_id: str) -> None:
        with self._transaction() as db:
            self._waiting.pop(("game", game_id), None)
            db.execute("DELETE FROM games WHERE id = ?", [game_id])
        with self._deleting_evidence():
            self._evidence.delete(game_id)

    def delete_all_games(self) -> None:
        with self._transaction() as db:
            self._waiting = {key: job for key, job in self._waiting.items() if key[0] != "game"}
            db.execute("DELETE FROM games")
        self.delete_all_evidence()

    def game(self, game_id: str) -> GameRecord | None:
        with self._transaction() as db:
            return games.by_id(db, game_id)

    def count_games(self) -> int:
        with self._transaction() as db:
            return int(db.execute("SELECT count(*) FROM games").fetchone()[0])

    def recent_games(self, limit: int, offset: int = 0) -> list[GameRecord]:
        with self._transaction() as db:
            return games.newest(db, limit, offset)

    def all_games(self) -> Iterator[GameRecord]:
        """Oldest first."""
        last = None
        while True:
            with self._transaction() as db:
                batch = games.following(db, last, EXPORT_BATCH)
            if not batch:
                return
            yield from batch
            last = batch[-1]

    def leaderboard(self, limit: int = 10) -> list[LeaderboardRow]:
        """Most wins first. Both partners of a team win."""
        with self._transaction() as db:
            return games.standings(db, limit)

    def best_times(self, limit: int = 3) -> dict[str, list[GameRecord]]:
        """The quickest games won by a call, for each line-up."""
        with self._transaction() as db:
            return games.fastest(db, limit)

    # The game in play, and settings

    def save_open_game(self, game_id: str, state: Mapping[str, Any]) -> None:
        """Keep the game in play, as JSON, in place of any other."""
        text = json.dumps(state)

        def write(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM open_game")
            db.execute("INSERT INTO open_game VALUES (?, ?)", [game_id, text])

        if self._owns_open_game:
            self._write(("open game", ""), write)

    def discard_open_game(self) -> None:
        if self._owns_open_game:
            self._write(("open game", ""), lambda db: db.execute("DELETE FROM open_game"))

    def open_game(self) -> dict[str, Any] | None:
        """The state last saved for a game that did not finish."""
        state = self._read_json("SELECT state FROM open_game") if self._owns_open_game else None
        return state if isinstance(state, dict) else None

    def remember(self, key: str, value: Any) -> None:
        """Keep a setting, as JSON."""
        row = [key, json.dumps(value)]
        self._write(
            ("setting", key), lambda db: db.execute("REPLACE INTO settings VALUES (?, ?)", row)
        )

    def recall(self, key: str, default: Any = None) -> Any:
        value = self._read_json("SELECT value FROM settings WHERE key = ?", key)
        return default if value is None else value

    # Evidence

    @property
    def keeps_evidence(self) -> bool:
        return bool(self.recall(_KEEP_EVIDENCE, True))

    def keep_evidence(self, keep: bool) -> None:
        """Switch the saving of evidence on or off. Raises InputError if that cannot be stored."""
        with self._transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", [_KEEP_EVIDENCE, json.dumps(keep)])

    def save_evidence(self, game_id: str, ruling: int, files: Mapping[str, bytes]) -> None:
        """Add files to the ruling with this index in the game's `rulings`, unless switched off.

        Names are plain ASCII. The history page shows `frame.jpg` large, `pile-N.jpg` as close-ups,
        every other `.jpg` as a clip to step through in the order of their names, and plays `.wav`.
        """
        if not self.keeps_evidence:
            return
        with self._evidence_lock:
            try:
                self._evidence.save(game_id, ruling, files)
            except OSError as error:
                self._problems["evidence"] = f"Evidence is not being saved: {error.strerror}."
            else:
                self._problems.pop("evidence", None)

    def evidence(self, game_id: str, ruling: int) -> dict[str, Path]:
        """A ruling's files by name."""
        return self._evidence.files(game_id, ruling)

    def evidence_bytes(self) -> int:
        with self._evidence_lock:
            return self._evidence.size_bytes()

    def delete_all_evidence(self) -> None:
        with self._deleting_evidence():
            self._evidence.delete_all()

    def _claim(self, lock_path: Path) -> None:
        """Copies of the program can share finished games, but only one can own the open game."""
        try:
            self._resources.enter_context(
                filelock.FileLock(lock_path, blocking=False, thread_local=False)
            )
        except filelock.Timeout:
            self._owns_open_game = False
            self._problems["opening"] = (
                "Another copy of this program is running. Finished games are saved, "
                "but this copy cannot resume a game after a crash."
            )
        except OSError:
            pass  # A read-only folder, which the first write reports.

    def _write(self, key: tuple[str, str], write: Write) -> None:
        with self._db_lock:
            self._waiting.pop(key, None)
            self._waiting[key] = write
            self._flush()

    def _flush(self) -> None:
        try:
            for key, write in list(self._waiting.items()):
                with self._db:
                    write(self._db)
                del self._waiting[key]
        except sqlite3.DatabaseError as error:
            self._problems["saving"] = (
                f"Games are not being saved: {error}. They will be once that is put right, "
                "if this program is still running."
            )
        else:
            self._problems.pop("saving", None)

    def _read_json(self, query: str, *values: str) -> Any:
        try:
            with self._transaction() as db:
                row = db.execute(query, values).fetchone()
            return json.loads(row[0]) if row else None
        except (InputError, ValueError):
            return None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db_lock, self._db:
                yield self._db
        except sqlite3.DatabaseError as error:
            raise InputError(f"The history cannot be used just now: {error}.") from None

    @contextmanager
    def _deleting_evidence(self) -> Iterator[None]:
        try:
            with self._evidence_lock:
                yield
        except OSError as error:
            raise InputError(f"The evidence could not be deleted: {error.strerror}.") from None
