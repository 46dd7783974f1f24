"""Opening the SQLite file, and refusing one that this version must not write to."""

import sqlite3
from importlib.resources import files
from pathlib import Path

# To change the schema: raise this, upgrade older files in `_prepare`, and store a database of the
# new version in tests/history/databases/.
SCHEMA_VERSION = 1
# Another copy of the program holds the file for milliseconds at a time.
BUSY_WAIT_S = 1.0


def connect(path: Path | None) -> sqlite3.Connection:
    """The database at `path`, made if need be, or one in memory. Raises sqlite3.Error."""
    db = sqlite3.connect(path or ":memory:", timeout=BUSY_WAIT_S, check_same_thread=False)
    try:
        _prepare(db)
    except sqlite3.Error:
        db.close()
        raise
    return db


def _prepare(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    [version] = db.execute("PRAGMA user_version").fetchone()
    tables = {name for [name] in db.execute("SELECT name FROM sqlite_master")}
    if not tables:
        schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
        db.executescript(f"BEGIN; {schema} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")
    elif version > SCHEMA_VERSION:
        raise sqlite3.DatabaseError("a newer version of this program wrote it")
    elif version != SCHEMA_VERSION or "games" not in tables:
        raise sqlite3.DatabaseError("another program wrote it")
