"""What the games add up to for each player. A name means one player in any letter case."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby, islice, takewhile
from sqlite3 import Connection

from companion.history import games
from companion.history.records import GameRecord, player_key

# A player's chart shows this many of their latest winning times in a contest.
TIMES_CHARTED = 50
RIVALS_SHOWN = 10
MONTHS_SHOWN = 12

# Where a query has one min() or max(), SQLite takes its plain columns from that row. So a player
# is shown as their name was last typed.


@dataclass(frozen=True)
class LeaderboardRow:
    """Solo games do not count."""

    player: str
    games: int
    wins: int


@dataclass(frozen=True)
class Rival:
    name: str
    games: int
    beaten: int
    lost_to: int


@dataclass(frozen=True)
class Month:
    first_day: date
    games: int
    wins: int


@dataclass(frozen=True)
class WinningTime:
    game_id: str
    started_at: float
    duration_s: float


@dataclass(frozen=True)
class Times:
    """A player's wins in one contest. `latest` is oldest first."""

    contest: str
    count: int
    best: WinningTime
    latest: list[WinningTime]


@dataclass(frozen=True)
class Career:
    """`games`, `wins`, the streaks and `months`, latest first, leave out solo games."""

    name: str
    games: int
    wins: int
    solo_games: int
    streak: int
    longest_streak: int
    months: list[Month]
    times: list[Times]
    rivals: list[Rival]


def leaderboard(db: Connection, limit: int) -> list[LeaderboardRow]:
    rows = db.execute(
        "SELECT name, sum(NOT solo) AS played, sum(won AND NOT solo) AS wins, max(started_at)"
        " FROM players GROUP BY player HAVING played ORDER BY wins DESC, played, player LIMIT ?",
        [limit],
    )
    return [LeaderboardRow(*row[:3]) for row in rows]


def career(db: Connection, name: str) -> Career | None:
    key = player_key(name)
    rows = db.execute(
        "SELECT name, solo, won, started_at FROM players WHERE player = ? ORDER BY started_at DESC",
        [key],
    ).fetchall()
    if not rows:
        return None
    dated = [(started_at, won) for _, solo, won, started_at in rows if not solo]
    results = [won for _, won in dated]
    return Career(
        name=rows[0][0],
        games=len(results),
        wins=sum(results),
        solo_games=len(rows) - len(results),
        streak=sum(takewhile(bool, results)),
        longest_streak=max((sum(run) for _, run in groupby(results)), default=0),
        months=list(islice(_months(dated), MONTHS_SHOWN)),
        times=_times(db, key),
        rivals=_rivals(db, key),
    )


def newest_games(db: Connection, name: str, limit: int, offset: int) -> list[str]:
    query = (
        "SELECT game FROM players WHERE player = ?"
        " ORDER BY started_at DESC, game DESC LIMIT ? OFFSET ?"
    )
    return games.ids(db, query, player_key(name), limit, offset)


def best_solo_game(db: Connection, name: str, piles: int) -> list[str]:
    """Its id, if there is one."""
    query = (
        "SELECT id FROM players JOIN games ON id = game WHERE player = ? AND solo"
        " AND contest IS NOT NULL AND needed = ? ORDER BY duration_s LIMIT 1"
    )
    return games.ids(db, query, player_key(name), f"[{piles}]")


def best_before(db: Connection, name: str, game: GameRecord) -> float | None:
    """The player's best time in this game's contest, as it stood when the game began."""
    [best_s] = db.execute(
        "SELECT min(duration_s) FROM players JOIN games ON id = game"
        " WHERE player = ? AND players.started_at < ? AND won AND contest = ? AND id != ?",
        [player_key(name), game.started_at, game.contest, game.id],
    ).fetchone()
    return None if best_s is None else float(best_s)


def streak_before(db: Connection, name: str, game: GameRecord) -> int:
    """How many games in a row the player had won when this one began."""
    results = db.execute(
        "SELECT won FROM players WHERE player = ? AND started_at < ? AND NOT solo AND game != ?"
        " ORDER BY started_at DESC",
        [player_key(name), game.started_at, game.id],
    )
    return sum(takewhile(bool, (won for [won] in results.fetchall())))


def _months(dated: list[tuple[float, int]]) -> Iterator[Month]:
    for first_day, run in groupby(dated, lambda row: date.fromtimestamp(row[0]).replace(day=1)):
        results = [won for _, won in run]
        yield Month(first_day, len(results), sum(results))


def _times(db: Connection, key: str) -> list[Times]:
    """The most played contest first."""
    wins: dict[str, list[WinningTime]] = {}
    for contest, *row in db.execute(
        "SELECT contest, id, games.started_at, duration_s FROM players JOIN games ON id = game"
        " WHERE player = ? AND won AND contest IS NOT NULL ORDER BY players.started_at",
        [key],
    ):
        wins.setdefault(contest, []).append(WinningTime(*row))
    return [
        Times(contest, len(won), min(won, key=lambda win: win.duration_s), won[-TIMES_CHARTED:])
        for contest, won in sorted(wins.items(), key=lambda item: -len(item[1]))
    ]


def _rivals(db: Connection, key: str) -> list[Rival]:
    rows = db.execute(
        "SELECT them.name, count(*) AS met, sum(me.won), sum(them.won), max(them.started_at)"
        " FROM players AS me JOIN players AS them ON them.game = me.game AND them.side != me.side"
        " WHERE me.player = ? GROUP BY them.player ORDER BY met DESC, them.player LIMIT ?",
        [key, RIVALS_SHOWN],
    )
    return [Rival(*row[:4]) for row in rows]
