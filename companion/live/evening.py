"""A whole evening at one table: the session, with its eyes, its ears and its players' devices."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.hearing import check_phrase
from companion.live.devices import Devices
from companion.live.ears import Ears, ModelLoader
from companion.live.eyes import PHONE, Eyes
from companion.live.journal import Journal
from companion.live.session import Phase, Session
from companion.live.sound_check import SoundCheck
from companion.vision.camera import FrameSource, open_source
from companion.vision.reader import CardReader

TICK_S = 0.05
"""How often time is let pass: small beside the half second in which a verdict is wanted."""


class Evening:
    """Nothing runs until it is entered. Voices are kept in `data_dir`, if one is given."""

    def __init__(
        self,
        reader: CardReader,
        journal: Journal,
        *,
        load_speech_model: ModelLoader | None = None,
        data_dir: Path | None = None,
        clock: Callable[[], float] = time.monotonic,
        opener: Callable[[str], FrameSource] = open_source,
    ) -> None:
        self.devices = Devices(clock)
        self.ears = Ears(clock, self.hear, load_speech_model, data_dir)
        self.sound_check = SoundCheck(self.ears)
        self.session = Session(clock, journal, self.ears.sound_between)
        self.eyes = Eyes(reader, self.session.see, opener)
        self.eyes.mirrored = bool(journal.recall("mirrored"))
        self._journal = journal
        self._stopped = threading.Event()
        self._ticker = threading.Thread(target=self._keep_time, name="ticker", daemon=True)
        self._retune()

    def __enter__(self) -> Self:
        self.eyes.start()
        self.ears.start()
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._ticker.join()
        self.eyes.close()
        self.ears.close()
        self.session.close()

    def set_up(self, line_up: LineUp, rules: HouseRules) -> None:
        check_phrase(rules.phrase)
        self.session.set_up(line_up, rules)
        self._retune()

    def start(self) -> None:
        self.sound_check.end()
        self.session.start()

    def resume(self) -> None:
        self.session.resume()
        self._retune()

    def go_to(self, stage: Phase) -> None:
        had_game = self.session.play is not None
        self.session.go_to(stage)
        self.sound_check.end()
        if had_game:
            self.eyes.forget()

    def choose_camera(self, name: str | None) -> None:
        self.eyes.choose(name)
        if name not in (None, PHONE):
            self._journal.remember("camera", name)

    def choose_usual_camera(self) -> None:
        """The one used last time, or else the first that opens. Any problem is left on screen."""
        usual = self._journal.recall("camera")
        for name in sorted(self.eyes.choices(), key=lambda name: name != usual):
            with suppress(InputError):
                self.eyes.choose(name)
                return

    def mirror(self, mirrored: bool) -> None:
        self.eyes.mirror(mirrored)
        self._journal.remember("mirrored", mirrored)

    def press(self, player: str, seat: str | None, device: str, at: float | None) -> None:
        """A key at the table, or the buzzer of a `seat`. `at` is on the device's own clock."""
        dated = self.devices.date_press(seat, device, at)
        self.hear(Call(dated.at, player, Via.BUZZER if seat else Via.KEY, dated.error_s))

    def hear(self, call: Call) -> None:
        if self.session.phase is Phase.SOUND_CHECK:
            self.sound_check.hear(call)
        else:
            self.session.hear(call)

    def _retune(self) -> None:
        self.ears.listen_for(self.session.line_up.players, self.session.rules.phrase)

    def _keep_time(self) -> None:
        while not self._stopped.wait(TICK_S):
            self.eyes.advising = self.session.play is None
            self.session.tick(min(self.devices.heard_until(), self.ears.heard_until()))
