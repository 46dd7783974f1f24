"""Games to rows and back, and the queries behind the history page."""

from collections.abc import Iterable
from dataclasses import astuple
from itertools import groupby
from sqlite3 import Connection
from typing import Any

from companion.history.records import (
    CorrectionRecord,
    GameRecord,
    LeaderboardRow,
    RaceStep,
    RulingRecord,
)


def write(db: Connection, game: GameRecord) -> None:
    """Store a game in place of any with its id."""
    db.execute("DELETE FROM games WHERE id = ?", [game.id])
    db.execute(
        "INSERT INTO games VALUES (:id, :started_at, :duration_s, :line_up, :winning_side,"
        " :winner, :reason)",
        {**vars(game), "line_up": game.line_up},
    )
    players = [
        (side, name, side == game.winning_side)
        for side, names in enumerate(game.sides)
        for name in names
    ]
    _write_parts(db, "players", game.id, players)
    _write_parts(db, "rulings", game.id, map(astuple, game.rulings))
    _write_parts(db, "corrections", game.id, map(astuple, game.corrections))
    _write_parts(db, "race", game.id, map(astuple, game.race))


def by_id(db: Connection, game_id: str) -> GameRecord | None:
    return next(iter(_select(db, "WHERE id = ?", game_id)), None)


def newest(db: Connection, limit: int, offset: int) -> list[GameRecord]:
    return _select(db, "ORDER BY started_at DESC, id DESC LIMIT ? OFFSET ?", limit, offset)


def following(db: Connection, game: GameRecord | None, limit: int) -> list[GameRecord]:
    """The oldest games that started after this one, or the oldest of all."""
    position = (game.started_at, game.id) if game else (float("-inf"), "")
    return _select(
        db, "WHERE (started_at, id) > (?, ?) ORDER BY started_at, id LIMIT ?", *position, limit
    )


def fastest(db: Connection, limit: int) -> dict[str, list[GameRecord]]:
    line_ups = db.execute("SELECT DISTINCT line_up FROM games WHERE winner IS NOT NULL ORDER BY 1")
    clause = "WHERE winner IS NOT NULL AND line_up = ? ORDER BY duration_s LIMIT ?"
    return {line_up: _select(db, clause, line_up, limit) for [line_up] in line_ups.fetchall()}


def standings(db: Connection, limit: int) -> list[LeaderboardRow]:
    rows = db.execute(
        "SELECT name, count(*) AS played, sum(won) AS wins FROM players GROUP BY name"
        " ORDER BY wins DESC, played, name LIMIT ?",
        [limit],
    )
    return [LeaderboardRow(*row) for row in rows]


def _write_parts(db: Connection, table: str, game_id: str, rows: Iterable[tuple[Any, ...]]) -> None:
    for number, row in enumerate(rows):
        db.execute(f"INSERT INTO {table} VALUES (?, ?{', ?' * len(row)})", (game_id, number, *row))


def _read_parts(db: Connection, table: str, game_id: str) -> list[tuple[Any, ...]]:
    rows = db.execute(f"SELECT * FROM {table} WHERE game = ? ORDER BY number", [game_id])
    return [row[2:] for row in rows]


def _select(db: Connection, clause: str, *values: object) -> list[GameRecord]:
    rows = db.execute(
        f"SELECT id, started_at, duration_s, winning_side, winner, reason FROM games {clause}",
        values,
    )
    return [
        GameRecord(
            game_id,
            started_at,
            duration_s,
            sides=tuple(
                tuple(name for _, name, _ in team)
                for _, team in groupby(_read_parts(db, "players", game_id), lambda row: row[0])
            ),
            winning_side=winning_side,
            winner=winner,
            reason=reason,
            rulings=tuple(RulingRecord(*row) for row in _read_parts(db, "rulings", game_id)),
            corrections=tuple(
                CorrectionRecord(at, text, bool(undone))
                for at, text, undone in _read_parts(db, "corrections", game_id)
            ),
            race=tuple(RaceStep(*row) for row in _read_parts(db, "race", game_id)),
        )
        for game_id, started_at, duration_s, winning_side, winner, reason in rows.fetchall()
    ]
