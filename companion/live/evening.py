"""A whole evening at one table: the session, with its eyes, its ears and its players' devices."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from companion.clock import now
from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.hearing import check_phrase
from companion.live.inputs.camera_loop import PHONE, CameraLoop
from companion.live.inputs.device_clocks import Devices
from companion.live.inputs.hearing_loop import HearingLoop, ModelLoader
from companion.live.inputs.sound_check import SoundCheck
from companion.live.journal import Journal
from companion.live.session import Phase, Session
from companion.media.camera import FrameSource, open_source
from companion.vision.reading.recogniser import Recogniser

TICK_S = 0.05
"""How often time is let pass: small beside the half second in which a verdict is wanted."""


class Evening:
    """Nothing runs until it is entered. Voices are kept in `data_dir`, if one is given."""

    def __init__(
        self,
        recogniser: Recogniser,
        journal: Journal,
        *,
        load_speech_model: ModelLoader | None = None,
        data_dir: Path | None = None,
        clock: Callable[[], float] = now,
        opener: Callable[[str], FrameSource] = open_source,
    ) -> None:
        self.devices = Devices(clock)
        self.hearing_loop = HearingLoop(clock, self.hear, load_speech_model, data_dir)
        self.sound_check = SoundCheck(self.hearing_loop)
        self.session = Session(clock, journal, self.hearing_loop.sound_between)
        self.camera_loop = CameraLoop(recogniser, self.session.see, opener)
        self.camera_loop.mirrored = bool(journal.recall("mirrored"))
        self._journal = journal
        self._stopped = threading.Event()
        self._ticker = threading.Thread(target=self._keep_time, name="ticker", daemon=True)
        self._retune()

    def __enter__(self) -> Self:
        self.camera_loop.start()
        self.hearing_loop.start()
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._ticker.join()
        self.camera_loop.close()
        self.hearing_loop.close()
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
            self.camera_loop.forget()

    def choose_camera(self, name: str | None) -> None:
        self.camera_loop.choose(name)
        if name not in (None, PHONE):
            self._journal.remember("camera", name)

    def choose_usual_camera(self) -> None:
        """The one used last time, or else the first that opens. Any problem is left on screen."""
        usual = self._journal.recall("camera")
        for name in sorted(self.camera_loop.choices(), key=lambda name: name != usual):
            with suppress(InputError):
                self.camera_loop.choose(name)
                return

    def mirror(self, mirrored: bool) -> None:
        self.camera_loop.mirror(mirrored)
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
        self.hearing_loop.listen_for(self.session.line_up.players, self.session.rules.phrase)

    def _keep_time(self) -> None:
        while not self._stopped.wait(TICK_S):
            self.camera_loop.advising = self.session.play is None
            self.session.tick(min(self.devices.heard_until(), self.hearing_loop.heard_until()))
