"""Where a picture looks like cards face up: this deck's paper, with print on it."""

from collections.abc import Sequence

import numpy as np

from companion.vision.tracking.cells import Cells, grown
from companion.vision.tracking.memory import PileTrack
from companion.vision.tracking.thumbnail import Thumbnail

# In logarithms: how far paper in shade or glare strays in brightness, and in its two tints.
_PAPER_STRAYS = np.array([0.7, 0.12, 0.14])[:, None, None]
# Print is at least this share as rough as the indices that have been read,
_PRINT_SHARE = 0.5
# which until then are taken to be this rough.
_USUAL_INDEX = 0.06


class Faces:
    """Until it has learnt from a card, anything may be paper."""

    def __init__(self) -> None:
        self._paper: np.ndarray | None = None
        self._index_roughness = _USUAL_INDEX

    def learn(self, thumbnail: Thumbnail, tracks: Sequence[PileTrack]) -> None:
        places = [track.place for track in tracks if track.seen and track.place.indices.any()]
        if places:
            cells = np.any([place.cells for place in places], axis=0)
            indices = np.any([place.indices for place in places], axis=0)
            self._paper = np.median(thumbnail.colours[:, cells], axis=1)[:, None, None]
            self._index_roughness = float(np.median(thumbnail.roughness[indices]))

    def paper(self, thumbnail: Thumbnail) -> Cells:
        if self._paper is None:
            return np.ones(thumbnail.roughness.shape, bool)
        return np.asarray((np.abs(thumbnail.colours - self._paper) < _PAPER_STRAYS).all(axis=0))

    def printed(self, thumbnail: Thumbnail) -> Cells:
        return np.asarray(thumbnail.roughness > _PRINT_SHARE * self._index_roughness)

    def find(self, thumbnail: Thumbnail) -> Cells:
        return self.printed(thumbnail) & grown(self.paper(thumbnail))
