"""Watches each request for anything that it makes the table lose."""

import threading
from typing import NamedTuple

from companion.live.session import Phase

# These change a result because the table says so, and each can be taken back.
CORRECTIONS = ("/api/correct", "/api/undo", "/api/reopen", "/api/end-on-piles")
STREAMS = ("/api/clock", "/api/buzz", "/api/call", "/api/sound", "/api/hold")


class Stakes(NamedTuple):
    game: str | None
    is_open: bool
    wins: int
    is_match_over: bool
    kept_games: int


class Losses:
    """WSGI middleware. Set `table` once there is one."""

    def __init__(self):
        self.table = None
        self.found = []
        self.server_errors = []
        self._lock = threading.Lock()

    def wrap(self, app):
        def watched(environ, start_response):
            path = environ["PATH_INFO"]

            def start(status, *rest):
                if status.startswith("5"):
                    self.server_errors.append(f"{status} at {path}")
                return start_response(status, *rest)

            if environ["REQUEST_METHOD"] != "POST" or path in STREAMS or self.table is None:
                return app(environ, start)
            with self._lock:
                before, response = self._stakes(), app(environ, start)
                if path not in CORRECTIONS and (lost := _lost(before, self._stakes())):
                    self.found.append(f"{path} lost {lost}")
                return response

        return watched

    def _stakes(self):
        self.table.evening.archive.wait()
        session, kept_games = self.table.evening.session, self.table.history.count_games()
        with session.lock:
            return Stakes(
                session.play and session.play.id,
                session.phase in (Phase.COUNTDOWN, Phase.PLAY),
                sum(session.board.wins),
                session.board.match.champion is not None,
                kept_games,
            )


def _lost(before, after):
    if before.is_open and after.game != before.game:
        return "a game in play"
    if after.wins < before.wins and not before.is_match_over:
        return "the score"
    if after.kept_games < before.kept_games:
        return "a game from History"
    return None
