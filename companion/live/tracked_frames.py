"""From frames to views of the table."""

from dataclasses import dataclass

from companion.game.table import TableView
from companion.media.pictures import Picture
from companion.vision.reading.recogniser import Recogniser
from companion.vision.tracking.tracker import Tracker


@dataclass(frozen=True, eq=False)
class TrackedFrame:
    """A frame and what it shows. `first` marks a fresh start, from which drift is measured anew."""

    picture: Picture
    view: TableView
    first: bool = False


class Lookout:
    """Watches one table, and starts afresh when asked to or when the picture changes size."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._watcher: Tracker | None = None
        self._shape: tuple[int, ...] = ()

    def look(self, picture: Picture, at: float) -> TrackedFrame:
        watcher = self._watcher if picture.shape == self._shape else None
        first = watcher is None
        if watcher is None:
            watcher = self._watcher = Tracker(self._recogniser)
            self._shape = picture.shape
        return TrackedFrame(picture, watcher.observe(picture, at), first)

    def forget(self) -> None:
        """Safe from any thread: it takes effect from the next frame."""
        self._watcher = None
