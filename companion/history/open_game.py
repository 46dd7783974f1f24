"""The rows of the game in play, and of the logs."""

from collections.abc import Iterable
from sqlite3 import Connection

from companion.history import games


def write(db: Connection, game_id: str, state: str) -> None:
    """In place of any other."""
    discard(db)
    if not games.is_deleted(db, game_id):
        db.execute("INSERT INTO open_game VALUES (?, ?)", [game_id, state])


def discard(db: Connection) -> None:
    db.execute("DELETE FROM open_game")


def unfinished(db: Connection) -> list[str]:
    """The open game's id, if there is one and it has no result."""
    return games.ids(db, "SELECT id FROM open_game WHERE id NOT IN (SELECT id FROM games)")


def append_log(db: Connection, game_id: str, entries: Iterable[str]) -> None:
    if not games.is_deleted(db, game_id):
        db.executemany("INSERT INTO log VALUES (?, ?)", ((game_id, entry) for entry in entries))


def log(db: Connection, game_id: str) -> list[str]:
    return games.ids(db, "SELECT entry FROM log WHERE game = ? ORDER BY rowid", game_id)


def drop_old_logs(db: Connection) -> None:
    """All but the open game's, and that of the game whose result was saved last."""
    old = db.execute(
        "SELECT DISTINCT game FROM log EXCEPT SELECT id FROM open_game"
        " EXCEPT SELECT id FROM games WHERE rowid = (SELECT max(rowid) FROM games)"
    )
    db.executemany("DELETE FROM log WHERE game = ?", old.fetchall())
