"""The one thread that looks at the table, whatever the camera and however many screens watch."""

import logging
import math
import threading
from collections.abc import Callable

from companion.errors import InputError
from companion.live.evidence import pictures
from companion.live.tracked_frames import Lookout, TrackedFrame
from companion.media.camera import (
    Frame,
    FrameSource,
    Health,
    PhoneCamera,
    SourceStatus,
    list_cameras,
    open_source,
)
from companion.vision.reading.advice import Advice, camera_advice
from companion.vision.reading.deck_check import DeckCheck, check_deck
from companion.vision.reading.recogniser import Recogniser

PHONE = "A phone"

WAIT_S = 0.1
"""How long to wait for a frame before looking whether the camera has been changed."""

ADVISE_EVERY_S = 1.0
"""Quick enough to follow someone who is moving the camera."""

PREVIEW_WIDTH_PX = 960

log = logging.getLogger(__name__)


class CameraLoop:
    """`opener` opens a source by name. While `advising` is set, `advice` is kept up to date."""

    def __init__(
        self,
        recogniser: Recogniser,
        on_sighting: Callable[[TrackedFrame], None],
        opener: Callable[[str], FrameSource] = open_source,
    ) -> None:
        self.chosen: str | None = None
        self.problem: str | None = None
        self.mirrored = False
        self.advising = True
        self.advice: list[Advice] | None = None
        self._recogniser = recogniser
        self._lookout = Lookout(recogniser)
        self._on_sighting = on_sighting
        self._opener = opener
        self._given: dict[str, str] = {}
        self._source: FrameSource | None = None
        self._latest: TrackedFrame | None = None
        self._preview: tuple[TrackedFrame, bool, bytes] | None = None
        self._advised_at = -math.inf
        self._reading = threading.Lock()
        self._choosing = threading.Lock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="eyes", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()
        self._switch_to(None, None)

    def choices(self) -> list[str]:
        """The names that the screen may choose from."""
        return list(dict.fromkeys([*self._given, *(camera.name for camera in list_cameras())]))

    def use(self, source: FrameSource, opened_as: str | None = None) -> None:
        """Watch a source that is already open. With `opened_as`, it can be chosen again later."""
        name = source.status().name
        if opened_as is not None:
            self._given[name] = opened_as
        self._switch_to(name, source)

    def choose(self, name: str | None) -> None:
        """Change to one of `choices`, to a phone, or to no camera. Raises InputError."""
        if name not in (None, PHONE, *self.choices()):
            raise InputError("That camera is not plugged in.")
        with self._choosing:
            self._switch_to(None, None)
            try:
                if name is not None:
                    wanted = self._given.get(name, name)
                    self._switch_to(name, PhoneCamera() if name == PHONE else self._opener(wanted))
            except InputError as error:
                self.problem = f"{str(error)[:1].upper()}{str(error)[1:]}."
                raise

    def mirror(self, mirrored: bool) -> None:
        self.mirrored = mirrored
        self.forget()

    def forget(self) -> None:
        """Drop all memory of the table, as for a new deal."""
        self._lookout.forget()

    def status(self) -> SourceStatus | None:
        source = self._source
        return source.status() if source else None

    def push(self, jpeg: bytes, at: float | None) -> None:
        """Take a frame from the phone that is the camera."""
        source = self._source
        if not isinstance(source, PhoneCamera):
            raise InputError("The table is using another camera.")
        source.push(jpeg, at)

    def preview(self, veil: bool) -> bytes | None:
        """The latest frame as a JPEG, made once for all screens."""
        latest, made = self._latest, self._preview
        if latest is None:
            return None
        if made is None or made[0] is not latest or made[1] != veil:
            picture = pictures.veiled(latest.picture) if veil else latest.picture
            made = self._preview = latest, veil, pictures.jpeg(picture, PREVIEW_WIDTH_PX)
        return made[2]

    def check_deck(self) -> DeckCheck:
        latest, status = self._latest, self.status()
        if latest is None or status is None or status.health is not Health.LIVE:
            raise InputError("The deck check needs a working camera.")
        with self._reading:
            return check_deck(self._recogniser, latest.picture)

    def _switch_to(self, name: str | None, source: FrameSource | None) -> None:
        old, self._source, self.chosen = self._source, source, name
        self._latest = self._preview = self.advice = self.problem = None
        self.forget()
        if old:
            old.close()

    def _watch(self) -> None:
        while not self._stopped.is_set():
            source = self._source
            if source is None:
                self._stopped.wait(WAIT_S)
                continue
            try:
                if (frame := source.next_frame(WAIT_S)) and source is self._source:
                    self._look(frame)
            except Exception:  # One frame that cannot be read must not blind the whole evening.
                log.exception("could not read a frame")
                self.forget()
                self._stopped.wait(ADVISE_EVERY_S)

    def _look(self, frame: Frame) -> None:
        picture = frame.picture[:, ::-1].copy() if self.mirrored else frame.picture
        with self._reading:
            sighting = self._lookout.look(picture, frame.at)
        self._latest = sighting
        self._on_sighting(sighting)
        if self.advising and frame.at - self._advised_at >= ADVISE_EVERY_S:
            self.advice, self._advised_at = camera_advice(picture, sighting.view), frame.at
