"""Runs the mask on each frame, and remembers for it how the bare table looks."""

import math

import cv2
import numpy as np

from companion.vision.looking.steadying import Steadied
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.mask import CELL_PX, MaskModel, Surface
from companion.vision.models.windows import scaled, scaling
from companion.vision.reading.surfaces import Cells, Surfaces, blobs, grown

# Slow enough that a hand which is missed in a frame or two is not learnt as table.
_LEARNING_S = 1.5
# A cloth can look like a sleeve. What has kept within these grey levels since it came into view,
# for this long, and is less sure than this to be a hand, is tried as table.
_STILL_LEVELS, _STILL_S, _SURELY_HAND = 12, 1.0, 0.9
# No card can be read in a frame whose brightest parts are under this grey level.
_BLACK_LEVEL = 28
# No card is so small that pixels this far apart all miss it.
_COARSE_PX = 16
# A card that was found is in doubt once this share of it has changed or been searched again.
_REPLACED_SHARE = 0.3
# No shadow makes a card so many times darker. On a dark table, noise hides all other change.
_DEEPEST_SHADOW = 3.0
_UNCOVERED, _COVERED = 1, 2

NEVER = -1e9
"""Stands for no time, among the times that are kept for cells."""


class Masker:
    def __init__(self, model: MaskModel) -> None:
        self._model = model
        self._bare: _BareTable | None = None
        self._at = -math.inf

    def is_blind(self, frame: Picture) -> bool:
        """Whether the frame is black, or is one smooth blur that is not the bare table."""
        coarse = cv2.blur(frame[::_COARSE_PX, ::_COARSE_PX], (3, 3))
        if (coarse[..., 1] > _BLACK_LEVEL).mean() < 0.005:
            return True
        if (
            self._bare is None
            or cv2.absdiff(coarse, cv2.blur(coarse, (5, 5))).max() > _STILL_LEVELS
        ):
            return False
        cells = self._bare.cells
        return bool(cells[..., 3].any()) and not self._bare.still_fits(
            cv2.resize(coarse, cells.shape[1::-1])
        )

    def found_no_card_in(self, cells: Cells) -> None:
        """A white cloth can look like one huge card, so these cells may be tried as table."""
        if self._bare:
            self._bare.vacant = cells

    def found_still_print(self, cells: Cells) -> None:
        """A checked cloth can look like a sleeve, so these may be tried as table too."""
        if self._bare:
            self._bare.printed = cells

    def found_cards(self, labels: Vector, replacing: Cells) -> None:
        """Where the other models have found a card, there is one, whatever the mask makes of it.

        `labels` has BACK or FACE there, and TABLE elsewhere. They stand until they are replaced.
        The blank parts of a card look the same when it has gone, so they go with the rest.
        """
        if self._bare:
            for card in blobs(self._bare.found > 0):
                if replacing[card].mean() > _REPLACED_SHARE:
                    self._bare.found[card] = Surface.TABLE
            self._bare.found[replacing] = labels[replacing]
            self._bare.found_as[replacing] = self._bare.greys[replacing]
            self._bare.cells[labels > 0, 3] = self._bare.on_trial[labels > 0] = 0

    def surfaces(self, steadied: Steadied, at: float) -> Surfaces:
        height, width = steadied.picture.shape[:2]
        colours = scaled(steadied.picture, (width // CELL_PX, height // CELL_PX))
        bare = self._bare
        if bare is None or (steadied.is_cut and not bare.still_fits(colours)):
            bare = self._bare = _BareTable(colours)
        elif steadied.let_go is not None:
            bare.carry_along(steadied.let_go)
        bare.relight(colours)
        chances = self._model(steadied.picture, bare.cells.astype(np.uint8))
        surfaces = Surfaces(chances, steadied.to_cells)
        bare.found[surfaces.hands | bare.darkened | steadied.is_cut] = Surface.TABLE
        surfaces = surfaces.overruled(bare.found, ~surfaces.cards & (bare.found > 0))
        bare.learn(colours, surfaces, min(at - self._at, _STILL_S / 2))
        self._at = at
        return surfaces.doubting(bare.on_trial > 0)


class _BareTable:
    """`cells` is BGRA, transparent where the table has never been seen.

    A cell is `on_trial` as table until something has passed over it and left it as it was. Until
    then it may be a resting arm, and so it accuses nobody. The other models have `found` cards at
    some cells, which were then as bright as `found_as`, and that others are `vacant`. Some are
    `printed` and have long kept quite still.
    """

    def __init__(self, colours: Picture) -> None:
        self.on_trial = np.zeros(colours.shape[:2], np.uint8)
        self.cells = np.dstack([colours, self.on_trial]).astype(np.float32)
        self.vacant, self.found = self.on_trial.astype(bool), self.on_trial.copy()
        self.printed = self.on_trial.astype(bool)
        self._still_s = self.on_trial.astype(np.float32)
        self.greys, self.found_as = self.on_trial.copy(), self.on_trial.copy()

    @property
    def darkened(self) -> Cells:
        return np.asarray(self.greys < self.found_as / _DEEPEST_SHADOW)

    def still_fits(self, colours: Picture) -> bool:
        """Sweeping up every card looks like a cut, but leaves the same table."""
        known = self.cells[..., 3] > 0
        is_same = _are_small(colours - self.cells[..., :3])
        return bool(2 * np.count_nonzero(is_same & known) > np.count_nonzero(known))

    def carry_along(self, let_go: Vector) -> None:
        self.vacant = carried_along(self.vacant.view(np.uint8), let_go).view(bool)
        self.cells, self.on_trial, self.found, self.found_as, self._still_s = (
            carried_along(each, let_go)
            for each in (self.cells, self.on_trial, self.found, self.found_as, self._still_s)
        )

    def relight(self, colours: Picture) -> None:
        """The camera's exposure and white balance change the whole picture at once."""
        self.greys = np.asarray(cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY), np.uint8)
        now, then = colours[::3, ::3], self.cells[::3, ::3]
        if len(ratios := ((now + 10.0) / (then[..., :3] + 10))[then[..., 3] > 0]):
            relit = (self.cells[..., :3] + 10) * np.median(ratios, axis=0) - 10
            self.cells[..., :3] = relit.clip(0, 255)

    def learn(self, colours: Picture, surfaces: Surfaces, seconds: float) -> None:
        known, steps = self.cells[..., 3] > 0, colours - self.cells[..., :3]
        is_same = _are_small(steps)
        self._still_s = np.where(
            is_same | (self._still_s == 0), self._still_s + seconds, np.float32(NEVER)
        )
        table = ~grown(surfaces.labels != Surface.TABLE)
        tried = ~known & ~table & (self._still_s >= _STILL_S)
        tried &= ~grown(
            (surfaces.cards & ~self.vacant) | (surfaces.chances[Surface.HAND] > _SURELY_HAND)
        )
        tried |= ~known & self.printed & surfaces.hands
        covered = (self.on_trial > 0) & ~is_same & (surfaces.hands | surfaces.cards)
        self.on_trial[tried], self.on_trial[covered] = _UNCOVERED, _COVERED
        self.on_trial[(self.on_trial == _COVERED) & table & is_same] = 0
        rate = np.where(known, table * seconds / _LEARNING_S, table | ~is_same)
        self.cells[..., :3] += steps * rate[..., None].astype(np.float32)
        self.cells[table | tried, 3] = 255


def _are_small(steps: Vector) -> Cells:
    blue, green, red = (np.abs(steps) < _STILL_LEVELS).transpose(2, 0, 1)
    return np.asarray(blue & green & red)


def carried_along(cells: Picture, let_go: Vector, outside: float = 0) -> Picture:
    """Something kept for each cell, after the steadied picture has been let go."""
    centred = scaling(1 / CELL_PX, (-0.5, -0.5))
    matrix, size = centred @ let_go @ np.linalg.inv(centred), cells.shape[1::-1]
    return cv2.warpPerspective(cells, matrix, size, None, cv2.INTER_NEAREST, 0, (outside,) * 4)
