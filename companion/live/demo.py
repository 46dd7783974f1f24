"""The demo's table: scripted games, shown to the real pipeline as if by a camera."""

import math
import time
from collections import deque
from collections.abc import Iterator
from typing import Protocol

from companion.clock import now
from companion.game.calls import Call
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.live.evening import Evening
from companion.live.session import COUNTDOWN_S, Phase
from companion.media.camera import Frame, Health, SourceStatus
from companion.media.pictures import Picture

FRAME_S = 0.1

MAX_STEP_S = 0.15
"""On a slow machine the demo slows down, so that it skips nothing that a camera would see."""

SET_UP_SHOWN_S = 3.0
DEAL_SHOWN_S = 2.0
WINNER_SHOWN_S = 8.0

UNWATCHED_S = 90.0
"""A game begins only if a screen has been open within this long."""


class Script(Protocol):
    """A simulated game. Times are seconds from its first frame."""

    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def teams(self) -> bool: ...
    @property
    def duration_s(self) -> float: ...
    @property
    def play_starts_s(self) -> float: ...
    @property
    def calls(self) -> tuple[Call, ...]: ...
    def frame(self, t: float, /) -> Picture: ...


class DemoSource:
    """A source of frames that also plays the people: it deals, starts and calls.

    It tells the session nothing about the cards. Give the evening `clock` as its clock.
    """

    def __init__(self, scripts: Iterator[Script]) -> None:
        self.held = False
        self._scripts = scripts
        self._script: Script | None = None
        self._evening: Evening | None = None
        self._calls: deque[Call] = deque()
        self._now = self._zero = self._deals_at = 0.0
        self._stepped_at = now()
        self._watched_at = -math.inf
        self._has_started = False
        self._shown: tuple[float, Picture] | None = None

    def clock(self) -> float:
        return self._now

    def host(self, evening: Evening) -> None:
        self._evening = evening
        evening.camera_loop.use(self)

    def watched(self) -> None:
        self._watched_at = now()

    def status(self) -> SourceStatus:
        if self._shown is None:
            return SourceStatus("A simulated table", Health.STARTING)
        height, width = self._shown[1].shape[:2]
        return SourceStatus("A simulated table", Health.LIVE, (width, height))

    def close(self) -> None:
        self._evening = None

    def next_frame(self, timeout_s: float) -> Frame | None:
        time.sleep(min(max(0.0, self._stepped_at + FRAME_S - now()), timeout_s))
        real_s = now() - self._stepped_at
        self._stepped_at += real_s
        evening = self._evening
        if evening is None or self.held or (evening.session.play and evening.session.play.paused):
            return None
        script = self._script
        if script is None or self._is_done(script, evening):
            if now() - self._watched_at > UNWATCHED_S:
                return None
            script = self._next_game(evening)
        self._now += min(real_s, MAX_STEP_S)
        self._act(script, evening)
        t = min(max(self._now - self._zero, 0.0), script.duration_s)
        if self._shown is None or self._shown[0] != t:
            self._shown = t, script.frame(t)
        return Frame(self._now, self._shown[1])

    def _is_done(self, script: Script, evening: Evening) -> bool:
        was_left = self._has_started and evening.session.play is None
        return was_left or self._now - self._zero > script.duration_s + WINNER_SHOWN_S

    def _next_game(self, evening: Evening) -> Script:
        lead_s = DEAL_SHOWN_S + (SET_UP_SHOWN_S if self._script is None else 0.0)
        script = self._script = next(self._scripts)
        self._zero = self._now + lead_s + max(0.0, COUNTDOWN_S - script.play_starts_s)
        self._calls = deque(sorted(script.calls, key=lambda call: call.at))
        self._has_started, self._shown = False, None
        self._deals_at = self._now + lead_s - DEAL_SHOWN_S
        evening.go_to(Phase.SET_UP)
        evening.set_up(LineUp.of(script.players, script.teams), HouseRules())
        evening.session.reset_seats()
        evening.camera_loop.forget()
        return script

    def _act(self, script: Script, evening: Evening) -> None:
        session, t = evening.session, self._now - self._zero
        if session.play and not self._has_started:
            # Whoever began the countdown, the script's own ends with it.
            self._has_started = True
            self._zero = session.play.starts_at - script.play_starts_s
        elif not self._has_started and t >= script.play_starts_s - COUNTDOWN_S:
            session.start()
        elif session.phase is Phase.SET_UP and self._now >= self._deals_at:
            evening.go_to(Phase.DEAL)
        while self._has_started and self._calls and self._calls[0].at <= t:
            call = self._calls.popleft()
            evening.hear(Call(self._zero + call.at, call.player, call.via, call.error_s))
