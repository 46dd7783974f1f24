"""The one way in to the data folder."""

import json
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import filelock
import msgspec
import platformdirs

from companion.errors import InputError
from companion.history import database, games, open_game, players, story
from companion.history.evidence import Evidence
from companion.history.problems import Problems
from companion.history.records import GameRecord
from companion.history.writes import PatientConnection, Write

DATABASE_NAME = "history.sqlite3"

_KEEP_EVIDENCE = "keep_evidence"


def data_folder(chosen: str | Path | None = None) -> Path:
    """The folder given with --data-dir, or else the platform's usual one."""
    if chosen is None:
        return platformdirs.user_data_path("james-bond-companion", appauthor=False)
    return Path(chosen).expanduser().absolute()


class History:
    """Make one with `open` or `in_memory`, and `close` it.

    A write that fails waits in memory, and is tried again with each later one. Queries and
    deletions raise InputError if the database refuses them, but for those that play relies on:
    `open_game`, `game_log`, `recall`, `best_game` and `story`.
    """

    def __init__(self, db: sqlite3.Connection, evidence_folder: Path) -> None:
        self._problems = Problems()
        self._db = PatientConnection(db, self._problems)
        self._evidence = Evidence(evidence_folder)
        self._evidence_lock = threading.Lock()
        # The table may save these again, or be filing their evidence, when they are deleted.
        self._finished_here: set[str] = set()
        self._evidence_deleted: set[str] = set()
        self._owns_open_game = True
        self._resources = ExitStack()
        self._resources.callback(self._db.close)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises InputError only if the folder cannot be made.

        A database that cannot be used is left as it is, and the evening is kept in memory.
        """
        path, evidence = folder / DATABASE_NAME, folder / "evidence"
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            was_emptied = path.is_file() and path.stat().st_size == 0
        except OSError as error:
            raise InputError(f"cannot use {folder} for data: {error.strerror}") from None
        try:
            history = cls._connect(path, evidence)
        except sqlite3.Error as error:
            history = cls.in_memory()
            history._problems.report(
                "opening",
                f"Games will be forgotten when you quit: {path} cannot be used ({error}). "
                "It has been left as it is. Move it away, or choose another --data-dir.",
            )
            return history
        history._claim(folder / "running.lock")
        if was_emptied:
            message = (
                f"{path} was empty, so any earlier games are lost and a new history has begun."
            )
            if history.orphaned_evidence():
                message += (
                    f" Their pictures and sound are still in {evidence}: quit and put back a copy"
                    " of the file, or choose Delete all evidence under History."
                )
            history._problems.report("emptied", message)
        return history

    @classmethod
    def _connect(cls, path: Path, evidence: Path) -> Self:
        try:
            history = cls(database.connect(path), evidence)
        except database.CannotUpgrade as error:
            history = cls(database.read_only_copy(path), evidence)
            # Its writes can never succeed, so the promise that they will is kept off the screen.
            history._problems = Problems()
            history._problems.report(
                "opening",
                f"Old games are shown, but new ones are not being saved: {path} cannot be"
                f" upgraded ({error}). Put that right, and start again.",
            )
            return history
        # A write that changes nothing, so that a read-only file is reported before the first game.
        unchanged = f"PRAGMA user_version = {database.FORMAT}"
        history._db.write({"check": lambda db: db.execute(unchanged)})
        return history

    @classmethod
    def in_memory(cls) -> Self:
        """A history that is gone once closed."""
        scratch = TemporaryDirectory(prefix="companion-")
        history = cls(database.connect(None), Path(scratch.name))
        history._resources.enter_context(scratch)
        return history

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def problem(self) -> str | None:
        """What is not being saved and why, in words for the screen."""
        return self._problems.text

    # Finished games

    def save_game(self, game: GameRecord, log: Iterable[str] = ()) -> None:
        """Store a game, in place of any with its id. If it was the open game, none is open now."""

        def write(db: sqlite3.Connection) -> None:
            games.write(db, game)
            db.execute("DELETE FROM open_game WHERE id = ?", [game.id])

        self._finished_here.add(game.id)
        self._db.write({("game", game.id): write} | self._log_writes(game.id, log))

    def withdraw_game(self, game_id: str) -> None:
        """Take back a result, as when a win is overruled and play goes on. Its evidence stays."""
        self._finished_here.discard(game_id)
        self._db.write(
            {("game", game_id): lambda db: db.execute("DELETE FROM games WHERE id = ?", [game_id])}
        )

    def delete_game(self, game_id: str) -> None:
        """For good: nothing more is ever stored under this id. The game in play is left alone."""
        with self._db.transaction() as db:
            if game_id in open_game.unfinished(db):
                return
            games.delete(db, [game_id])
        with self._deleting_evidence():
            self._evidence.delete(game_id)

    def delete_all_games(self) -> None:
        with self._db.transaction() as db:
            games.delete(db, [*games.oldest_first(db), *self._finished_here.copy()])
        self.delete_all_evidence()

    def game(self, game_id: str) -> GameRecord | None:
        """None too if its rows are damaged, which is reported."""
        try:
            with self._db.transaction() as db:
                return games.read(db, game_id)
        except msgspec.DecodeError as error:
            self._problems.report("reading", f"A damaged game is left out of History: {error}.")
            return None

    def count_games(self) -> int:
        with self._db.transaction() as db:
            return int(db.execute("SELECT count(*) FROM games").fetchone()[0])

    def recent_games(self, limit: int, offset: int = 0) -> list[GameRecord]:
        """Newest first."""
        return list(self._games(lambda db: games.newest(db, limit, offset)))

    def all_games(self) -> Iterator[GameRecord]:
        """Oldest first. Read one at a time, so that saving never waits for an export."""
        return self._games(games.oldest_first)

    def best_times(self, limit: int = 3) -> dict[str, list[GameRecord]]:
        """The quickest games won by a call, for each contest."""
        with self._db.transaction() as db:
            fastest = games.fastest(db, limit)
        return {name: list(filter(None, map(self.game, ids))) for name, ids in fastest.items()}

    # Players

    def leaderboard(self, limit: int = 10) -> list[players.LeaderboardRow]:
        """Most wins first. Both partners of a team win."""
        with self._db.transaction() as db:
            return players.leaderboard(db, limit)

    def career(self, player: str) -> players.Career | None:
        with self._db.transaction() as db:
            return players.career(db, player)

    def games_of(self, player: str, limit: int, offset: int = 0) -> list[GameRecord]:
        """Newest first."""
        return list(self._games(lambda db: players.newest_games(db, player, limit, offset)))

    def best_game(self, player: str, piles: int) -> GameRecord | None:
        """The player's quickest solo game with this many piles."""
        with suppress(InputError):
            return next(self._games(lambda db: players.best_solo_game(db, player, piles)), None)
        return None

    def story(self, game: GameRecord) -> list[str]:
        """Lines about a game, saved or not, against the games that began before it."""
        forms = {}
        with suppress(InputError), self._db.transaction() as db:
            for name in game.winners:
                best_s = players.best_before(db, name, game)
                forms[name] = story.Form(best_s, players.streak_before(db, name, game))
        return story.tell(game, forms)

    # The game in play, and settings

    def save_open_game(
        self, game_id: str, state: Mapping[str, Any], log: Iterable[str] = ()
    ) -> None:
        """Keep the game in play, as JSON, in place of any other, and add to its log."""
        text = json.dumps(state)
        writes: dict[Hashable, Write] = {"open game": lambda db: open_game.write(db, game_id, text)}
        if self._owns_open_game:
            self._db.write(writes | self._log_writes(game_id, log))

    def discard_open_game(self) -> None:
        """With its log, and any evidence from a result that was taken back."""
        if not self._owns_open_game:
            return
        abandoned = []
        with suppress(InputError), self._db.transaction() as db:
            abandoned = open_game.unfinished(db)
        self._db.write({"open game": open_game.discard, "old logs": open_game.drop_old_logs})
        for game_id in set(abandoned) - self._finished_here:
            self._evidence_deleted.add(game_id)
            with suppress(InputError), self._deleting_evidence():
                self._evidence.delete(game_id)

    def open_game(self) -> dict[str, Any] | None:
        """The state last saved for a game that did not finish."""
        state = self._read_json("SELECT state FROM open_game") if self._owns_open_game else None
        return state if isinstance(state, dict) else None

    def game_log(self, game_id: str) -> list[str]:
        """What has been stored of it. Only the open game and the latest finished one have any."""
        with suppress(InputError), self._db.transaction() as db:
            return open_game.log(db, game_id)
        return []

    def remember(self, key: str, value: Any) -> None:
        """Keep a setting, as JSON."""
        row = [key, json.dumps(value)]
        self._db.write(
            {("setting", key): lambda db: db.execute("REPLACE INTO settings VALUES (?, ?)", row)}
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
        with self._db.transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", [_KEEP_EVIDENCE, json.dumps(keep)])

    def save_evidence(self, game_id: str, ruling: int, files: Mapping[str, bytes]) -> None:
        """Set the files of the ruling with this index in the game's `rulings`, unless switched off.

        The index after the last holds the picture of an ending that no call decided.
        Names are plain ASCII. The history page shows `frame.jpg` large, `pile-N.jpg` as close-ups,
        every other `.jpg` as a clip to step through in the order of their names, and plays `.wav`.
        `clip.json` lists the clip's times, in seconds from the call.
        """
        # A deletion is recorded before it takes this lock, so it is either seen here or follows.
        with self._evidence_lock:
            if not self._wants_evidence(game_id):
                return
            try:
                self._evidence.save(game_id, ruling, files)
            except OSError as error:
                self._problems.report("evidence", f"Evidence is not being saved: {error.strerror}.")
            else:
                self._problems.clear("evidence")

    def evidence(self, game_id: str, ruling: int) -> dict[str, Path]:
        """A ruling's files by name."""
        return self._evidence.files(game_id, ruling)

    def evidence_bytes(self) -> int:
        with self._evidence_lock:
            return self._evidence.size_bytes()

    def orphaned_evidence(self) -> int:
        """How many games have evidence on disk, but are not in this history."""
        with self._evidence_lock, self._db.transaction() as db:
            return len(self._evidence.games() - games.known(db) - self._finished_here)

    def delete_all_evidence(self) -> None:
        self._evidence_deleted |= self._finished_here
        with self._deleting_evidence():
            self._evidence.delete_all()

    def _wants_evidence(self, game_id: str) -> bool:
        with suppress(InputError), self._db.transaction() as db:
            if games.is_deleted(db, game_id):
                return False
        return self.keeps_evidence and game_id not in self._evidence_deleted

    def _claim(self, lock_path: Path) -> None:
        """Copies of the program can share finished games, but only one can own the open game."""
        try:
            self._resources.enter_context(
                filelock.FileLock(lock_path, blocking=False, thread_local=False)
            )
        except filelock.Timeout:
            self._owns_open_game = False
            self._problems.report(
                "sharing",
                "Another copy of this program is running. Finished games are saved, "
                "but this copy cannot resume a game after a crash.",
            )
        except OSError:
            pass  # A read-only folder, which the first write reports.

    def _games(self, choose: Callable[[sqlite3.Connection], list[str]]) -> Iterator[GameRecord]:
        with self._db.transaction() as db:
            chosen = choose(db)
        return filter(None, map(self.game, chosen))

    def _log_writes(self, game_id: str, log: Iterable[str]) -> dict[Hashable, Write]:
        if not self._owns_open_game:
            return {}
        writes: dict[Hashable, Write] = {}
        if entries := list(log):
            # Under a key of its own, since entries add to those that wait.
            writes[object()] = lambda db: open_game.append_log(db, game_id, entries)
        return writes | {"old logs": open_game.drop_old_logs}

    def _read_json(self, query: str, *values: str) -> Any:
        try:
            with self._db.transaction() as db:
                row = db.execute(query, values).fetchone()
            return json.loads(row[0]) if row else None
        except (InputError, ValueError):
            return None

    @contextmanager
    def _deleting_evidence(self) -> Iterator[None]:
        try:
            with self._evidence_lock:
                yield
        except OSError as error:
            raise InputError(f"The evidence could not be deleted: {error.strerror}.") from None
