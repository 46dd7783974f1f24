"""A whole evening at one table: the session, with its camera, microphones and phones."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from companion import memory
from companion.clock import now
from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.hearing import Expect, check_phrase
from companion.history.archive import Archive
from companion.history.recordings import Recorder
from companion.history.roster import Roster
from companion.language import tr
from companion.live.hosting.layout_guide import LayoutGuide
from companion.live.inputs.camera_loop import PHONE, CameraLoop
from companion.live.inputs.device_clocks import Devices
from companion.live.inputs.hearing_loop import HearingLoop, ModelLoader
from companion.live.inputs.sound_check import SoundCheck
from companion.live.people import People
from companion.live.session import Phase, Session
from companion.media.camera import FrameSource, open_source
from companion.vision.reading.recogniser import Recogniser

TICK_S = 0.05
"""How often time is let pass: small beside the half second in which a verdict is wanted."""

TICKS_A_TIDY = 20
"""Memory is given back every second, which takes a few milliseconds."""

TOGETHER_S = 0.03
"""Keys this near were pressed together. With no camera, nothing else can tell them apart."""

log = logging.getLogger(__name__)


class Evening:
    """Nothing runs until it is entered. Voices are kept in `data_dir`, if one is given."""

    def __init__(
        self,
        recogniser: Recogniser,
        archive: Archive,
        *,
        recorder: Recorder | None = None,
        load_speech_model: ModelLoader | None = None,
        data_dir: Path | None = None,
        clock: Callable[[], float] = now,
        opener: Callable[[str], FrameSource] = open_source,
    ) -> None:
        self.devices = Devices(clock)
        self.hearing_loop = HearingLoop(clock, self.hear, load_speech_model, data_dir, self._record)
        self.sound_check = SoundCheck(self.hearing_loop)
        self.session = Session(clock, archive, self.hearing_loop.sound_between, recorder)
        self.people = People(self.session, archive, self.hearing_loop.voice_store, self.sound_check)
        self.camera_loop = CameraLoop(recogniser, self.session.see, opener)
        self.camera_loop.mirrored = bool(archive.recall("mirrored"))
        self.layout_guide = LayoutGuide()
        self.archive = archive
        self.problem: str | None = None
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

    @property
    def roster(self) -> Roster:
        return self.archive.history.roster.now

    def set_up(self, line_up: LineUp, rules: HouseRules, new_match: bool | None = None) -> None:
        check_phrase(rules.phrase)
        self.session.set_up(line_up, rules, new_match)
        self._retune()

    def start(self) -> None:
        self.sound_check.end()
        self.session.start()

    def resume(self) -> None:
        self.session.resume()
        self._retune()

    def go_to(self, phase: Phase) -> None:
        self.session.go_to(phase)
        self.sound_check.end()

    def choose_camera(self, name: str | None) -> None:
        self.camera_loop.choose(name)
        if name not in (None, PHONE):
            self.archive.remember("camera", name)

    def choose_usual_camera(self) -> None:
        """The one used last time, or else the first that opens. Any problem is left on screen."""
        usual = self.archive.recall("camera")
        for name in sorted(self.camera_loop.choices(), key=lambda name: name != usual):
            with suppress(InputError):
                self.camera_loop.choose(name)
                return

    def mirror(self, mirrored: bool) -> None:
        self.camera_loop.mirror(mirrored)
        self.archive.remember("mirrored", mirrored)

    def delete_everything(self) -> None:
        self.people.delete_everything()
        self.archive.remember("mirrored", self.camera_loop.mirrored)

    def press(self, player: str, seat: str | None, device: str, at: float | None) -> None:
        """A key at the table, or the buzzer of a `seat`. `at` is on the device's own clock."""
        dated = self.devices.date_press(seat, device, at)
        if not seat and self.session.table is None:
            dated = replace(dated, error_s=max(dated.error_s, TOGETHER_S / 2))
        self.hear(Call(dated.at, player, Via.BUZZER if seat else Via.KEY, dated.error_s))

    def hear(self, call: Call) -> None:
        if self.session.phase is Phase.SOUND_CHECK:
            self.sound_check.hear(call)
        else:
            self.session.hear(call)

    def _retune(self) -> None:
        board = self.session.board
        self.hearing_loop.listen_for(board.line_up.players, board.rules.phrase)

    def _record(self, at: float, samples: NDArray[np.int16], rate: int, seat: str | None) -> None:
        taping = self.session.taping
        if taping.recorder and taping.is_rolling:
            taping.recorder.sound(self.session.own_time(at), samples, rate, seat)

    def _expected(self) -> Expect:
        """How likely the camera thinks a call is."""
        with self.session.lock:
            play, table, sides = self.session.play, self.session.table, self.session.line_up.sides
        tally = play.tally if play and table and not table.view.blind else None
        if tally is None:
            return Expect.UNKNOWN
        if any(side.piles_needed - tally.finished(side.index) <= 1 for side in sides):
            return Expect.NEAR
        backs = (sum(known.pile.face_down for known in tally.of(side.index)) for side in sides)
        return Expect.FAR if min(backs) else Expect.UNKNOWN

    def _guide_the_deal(self) -> None:
        session, guide = self.session, self.layout_guide
        with session.lock:
            if session.play:
                return
            line_up, seating, table = session.line_up, session.seating, session.table
            view = table.view if table else None
            if view and not seating.placed and (followed := guide.followed_seats(line_up, view)):
                session.place_seats(seating := followed)
        guide.keep_up(line_up, seating, view, self.camera_loop.readable, session.now())

    def _keep_time(self) -> None:
        ticks = count()
        while not self._stopped.wait(TICK_S):
            if next(ticks) % TICKS_A_TIDY == 0:
                memory.give_back()
            try:
                self.camera_loop.advising = self.session.play is None
                self.session.tick(min(self.devices.heard_until(), self.hearing_loop.heard_until()))
                self._retune()
                self.hearing_loop.expect(self._expected())
                self._guide_the_deal()
                self.problem = None
            except Exception as error:  # The next tick may do better, and calls depend on it.
                if self.problem is None:
                    log.exception("could not keep time")
                self.problem = tr("The referee has hit a fault: {error}", error=error)
