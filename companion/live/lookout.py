"""From frames to views of the table."""

from dataclasses import dataclass

from companion.game.table import TableView
from companion.vision.pictures import Picture
from companion.vision.reader import CardReader
from companion.vision.watcher import TableWatcher


@dataclass(frozen=True, eq=False)
class Sighting:
    """A frame and what it shows. `first` marks a fresh start, from which drift is measured anew."""

    picture: Picture
    view: TableView
    first: bool = False


class Lookout:
    """Watches one table, and starts afresh when asked to or when the picture changes size."""

    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._watcher: TableWatcher | None = None
        self._shape: tuple[int, ...] = ()

    def look(self, picture: Picture, at: float) -> Sighting:
        watcher = self._watcher if picture.shape == self._shape else None
        first = watcher is None
        if watcher is None:
            watcher = self._watcher = TableWatcher(self._reader)
            self._shape = picture.shape
        return Sighting(picture, watcher.observe(picture, at), first)

    def forget(self) -> None:
        """Safe from any thread: it takes effect from the next frame."""
        self._watcher = None
