"""The codes that let other devices in, and whose each one is."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

WATCH_LETTERS = "abcdefghjkmnpqrstuvwxyz"
WATCH_CODE_LENGTH = 10
"""A TV cannot scan, so its code is typed, in letters that look like no digit. These make 45 bits:
one chance in a million for someone who guesses 2,000 times a second for a whole evening."""


class Role(Enum):
    HOST = "host"
    SEAT = "seat"
    CAMERA = "camera"
    WATCH = "watch"


@dataclass(frozen=True)
class Visitor:
    """Who is asking. A seat has its `player`."""

    role: Role
    player: str | None = None


class Passes:
    """A code lasts until all are revoked, or the program ends.

    A seat's works only while its player is in the game, so that mending a slip in a name mends it.
    """

    def __init__(self, players: Callable[[], tuple[str, ...]]) -> None:
        self._players = players
        self._codes: dict[Visitor, str] = {}
        self._lock = threading.Lock()

    def code_for(self, holder: Visitor) -> str:
        """The same code each time, so that a phone that drops can rejoin its seat."""
        with self._lock:
            return self._codes.setdefault(holder, _new_code(holder.role))

    def revoke_all(self) -> None:
        with self._lock:
            self._codes.clear()

    def holder_of(self, code: str) -> Visitor | None:
        as_typed = "".join(filter(str.isalpha, code.lower()))
        with self._lock:
            for holder, known in self._codes.items():
                given = as_typed if holder.role is Role.WATCH else code
                if secrets.compare_digest(known.encode(), given.encode()):
                    return holder if holder.player in (None, *self._players()) else None
        return None


def _new_code(role: Role) -> str:
    if role is Role.WATCH:
        return "".join(secrets.choice(WATCH_LETTERS) for _ in range(WATCH_CODE_LENGTH))
    return secrets.token_urlsafe(16)
