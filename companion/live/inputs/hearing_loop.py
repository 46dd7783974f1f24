"""The one thread that listens. Requests hand it sound and return at once."""

import logging
import math
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion import hearing
from companion.errors import InputError
from companion.game.calls import Call
from companion.live.inputs.device_clocks import Dated

SILENT_AFTER_S = 1.2
"""Browsers send five blocks a second, so a microphone that is quiet this long has stopped."""

MAX_LAG_S = 4.0
"""No ruling waits longer than this for hearing to catch up."""

MAX_BLOCK_S = 3.0
MAX_QUEUED_BLOCKS = 100
RATES_HZ = (8_000, 192_000)

log = logging.getLogger(__name__)

ModelLoader = Callable[[Callable[[float], None]], hearing.SpeechModel]
"""Loads the speech model, telling its argument how far any download has got."""


class Hearing(Enum):
    LOADING = "loading"
    READY = "ready"
    LISTENING = "listening"
    OFF = "off"


@dataclass(frozen=True, eq=False)
class _Block:
    samples: NDArray[np.int16]
    rate: int
    began: Dated
    seat: str | None


class HearingLoop:
    """With no `load_model` it stays off. A `seat` is a player's phone, or None for the table."""

    def __init__(
        self,
        clock: Callable[[], float],
        on_call: Callable[[Call], None],
        load_model: ModelLoader | None,
        data_dir: Path | None,
    ) -> None:
        self.problem: str | None = None
        self.downloaded: float | None = None
        self.listener: hearing.Listener | None = None
        self._clock = clock
        self._on_call = on_call
        self._load_model = load_model
        self._data_dir = data_dir
        self._off = load_model is None
        self._wanted: tuple[tuple[str, ...], str] = ((), hearing.DEFAULT_PHRASE)
        self._blocks: queue.Queue[_Block] = queue.Queue(MAX_QUEUED_BLOCKS)
        self._microphones: dict[str | None, tuple[str, float]] = {}
        self._heard_until = math.inf
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="ears", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        if self.listener:  # Until there is one, the thread may be deep in a download.
            self._thread.join()

    def listen_for(self, players: tuple[str, ...], phrase: str) -> None:
        self._wanted = players, phrase

    @property
    def state(self) -> Hearing:
        if self._off:
            return Hearing.OFF
        if self.listener is None:
            return Hearing.LOADING
        streaming = any(map(self.is_streaming, self._microphones.copy()))
        return Hearing.LISTENING if streaming else Hearing.READY

    def is_streaming(self, seat: str | None) -> bool:
        _, last_at = self._microphones.get(seat, ("", -math.inf))
        return self._clock() - last_at <= SILENT_AFTER_S

    def level(self, seat: str | None) -> float:
        listener = self.listener
        return listener.level(seat) if listener and self.is_streaming(seat) else 0.0

    def heard_until(self) -> float:
        return max(self._heard_until, self._clock() - MAX_LAG_S)

    def sound_between(self, start: float, end: float) -> hearing.Sound | None:
        listener = self.listener
        return listener.sound(start, end) if listener else None

    def mute(self, seconds: float) -> None:
        """The dashboard is about to play a shout back, which must not count as a call."""
        if listener := self.listener:
            listener.mute(self._clock(), self._clock() + seconds)

    def take(
        self, pcm: bytes, rate: int, channels: int, began: Dated, seat: str | None, device: str
    ) -> None:
        """Queue interleaved 16-bit samples. Of two devices at one seat, the first is heard."""
        if channels not in (1, 2) or not RATES_HZ[0] <= rate <= RATES_HZ[1]:
            raise InputError("Sound must be mono or stereo, at 8 to 192 kHz.")
        frames, remainder = divmod(len(pcm), 2 * channels)
        if remainder or not 0 < frames <= MAX_BLOCK_S * rate:
            raise InputError(f"Sound comes as whole 16-bit samples, {MAX_BLOCK_S:g} s at most.")
        now = self._clock()
        if self.is_streaming(seat) and self._microphones[seat][0] != device:
            return
        ended_at = began.at + frames / rate
        if self.listener is None or not now - SILENT_AFTER_S <= ended_at <= now + SILENT_AFTER_S:
            return
        self._microphones[seat] = device, now
        if not self._blocks.full():
            samples = np.frombuffer(pcm, "<i2").reshape(frames, channels)
            self._blocks.put(_Block(samples, rate, began, seat))

    def save_voices(self) -> None:
        if self.listener and self._data_dir:
            hearing.save_voices(self.listener.voices, self._data_dir)

    def forget_voices(self) -> None:
        if listener := self.listener:
            listener.enrolling = None
            for player in list(listener.voices.players):
                listener.voices.forget(player)
        if self._data_dir:
            hearing.delete_voices(self._data_dir)

    def _listen(self) -> None:
        if self._load_model is None:
            return
        try:
            model = self._load_model(lambda share: setattr(self, "downloaded", share))
        except InputError as error:
            self._off, self.problem = True, str(error)
            return
        made_for = None
        while not self._stopped.is_set():
            try:
                if self.listener is None or made_for != self._wanted:
                    made_for = self._wanted
                    self.listener = self._new_listener(model, *made_for)
                self._hear_next(self.listener)
            except InputError as error:
                self.problem = str(error)
                self._stopped.wait(0.1)
            except Exception:  # One block that cannot be judged must not deafen the whole evening.
                log.exception("could not listen")
                made_for, self._heard_until = None, math.inf
                self._stopped.wait(1.0)

    def _new_listener(
        self, model: hearing.SpeechModel, players: tuple[str, ...], phrase: str
    ) -> hearing.Listener:
        phrase, voices, self.problem = hearing.check_phrase(phrase), None, None
        try:
            voices = hearing.load_voices(self._data_dir, phrase) if self._data_dir else None
        except InputError as error:
            self.problem = str(error)
        return hearing.Listener(model, phrase, players=players, voices=voices)

    def _hear_next(self, listener: hearing.Listener) -> None:
        try:
            block = self._blocks.get(timeout=0.1)
        except queue.Empty:
            if self._heard_until == math.inf or self.state is Hearing.LISTENING:
                return
            calls, heard_until = listener.flush(), math.inf
        else:
            began = block.began
            calls = listener.feed(block.samples, block.rate, began.at, block.seat, began.error_s)
            heard_until = listener.heard_until
        for call in calls:
            self._on_call(call)
        self._heard_until = heard_until
