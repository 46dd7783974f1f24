"""The YOLO model that finds piles and jokers, on a smaller copy of the picture."""

from pathlib import Path

import cv2
import numpy as np

from companion.vision.models.detections import BACK_SIDE, Corner, Detections, Patch, Vector, Zoom
from companion.vision.models.grid_network import CellNetwork
from companion.vision.models.windows import Window

# A box, and its scores as a back and as a joker. One more follows, as a face-up pile.
_OUTPUT_ROWS = 4 + 2
# With no face-up card to measure by, the picture is searched with its longer side at these lengths.
_SEARCH_SIDES_PX = (160, 384, 896)
_MAX_SIDE_PX = 1600
_MIN_SCORE = 0.15
# Even in a slanting view, each pile is within this factor of some other's size.
_SIZE_FACTOR = 1.6
# Sure enough to measure the cards by.
_SIZING_CHANCE = 0.9
# Finds under this score get more looks, since a thing that is no card fools the model from few
# angles. So many at most, which bounds the work in a cluttered room.
_SETTLED_SCORE = 0.8
_MAX_DOUBTFUL = 12
# The card's length in each look's patch, and how far it is turned there, in radians.
_LOOKS = ((64.0, 0.8), (76.0, 2.7), (88.0, 4.3))
_PATCH_PX = 128
# A find this near the patch's middle, in pixels, is the same thing.
_NEAR_PX = 16
# A find's appearance is that of a soft disc at its middle, which is the same at any angle and
# changes little if the box is off centre. Its width as a share of the box's side, and in pixels.
_DISC = 0.8
_DISC_PX = 26
_WEIGHTS = np.exp(-((np.hypot(*(np.indices((_DISC_PX,) * 2) / (_DISC_PX - 1) - 0.5)) / 0.36) ** 4))
_WEIGHTS = _WEIGHTS.ravel() / _WEIGHTS.sum()
# Grey levels, which keep the noise on a black back from counting as colour or pattern.
_BLACK_LEVEL = 40.0
# Shadows change brightness far more than they do colour or pattern.
_BRIGHTNESS_WEIGHT = 0.25
# In grey levels.
_SHEENS = np.arange(0, 100, 10)


class BackFinder:
    def __init__(self, file: Path) -> None:
        self._network = CellNetwork(file, _OUTPUT_ROWS + 1)

    def find(self, window: Window, zoom: Zoom | None, lengths: list[float]) -> Detections:
        """Piles and jokers. Without a zoom, their size comes from the lengths of other cards."""
        if zoom and not zoom.for_cards:
            return Detections()
        found = Detections()
        if scale := zoom.for_cards if zoom else _scale(window, lengths):
            finds, faces = self._pass(window, scale)
            finds = self._checked(window, _one_each(finds), _SETTLED_SCORE)
            found.faces.extend(Patch(face[:4], float(face[4])) for face in _one_each(faces))
        else:
            finds = self._search(window)
        for find in finds:
            patch = Patch(find[:4], float(find[4:].max()), appearance_of(window, find[:4]))
            (found.backs, found.jokers)[int(find[4:].argmax())].append(patch)
        return found

    def _search(self, window: Window) -> Vector:
        """A label or a book looks like a back at some scale, so the size must be well attested.

        One sure find will do, and so will many fainter ones of one size.
        """
        passes = [self._pass(window, px / max(window.size_wh))[0] for px in _SEARCH_SIDES_PX]
        finds = self._checked(window, _one_each(np.vstack(passes)), settled_score=1.0)
        sides, scores = _sides(finds), finds[:, 4:].max(axis=1, initial=0)
        alike = np.abs(np.log(sides[:, None] / sides)) < np.log(_SIZE_FACTOR)
        return np.asarray(finds[alike @ scores**3 >= _SETTLED_SCORE**3])

    def _checked(self, window: Window, finds: Vector, settled_score: float) -> Vector:
        """The finds, with each doubtful one's scores averaged over more looks."""
        doubtful = np.flatnonzero(finds[:, 4:].max(axis=1) < settled_score)[:_MAX_DOUBTFUL]
        if len(doubtful):
            again = self._look_again(window, finds[doubtful, :4])
            finds[doubtful, 4:] = (finds[doubtful, 4:] + again.sum(axis=1)) / (1 + len(_LOOKS))
        return finds

    def _pass(self, window: Window, scale: float) -> tuple[Vector, Vector]:
        """Left, top, right and bottom, then the scores: as a back and a joker, and as a face."""
        cells, to_picture = self._network.on_window(window, scale)
        centres, halves = cells[:2].T * to_picture, cells[2:4].T * to_picture / 2
        finds, faces = (
            np.hstack([centres - halves, centres + halves, scores.T])[
                (scores > _MIN_SCORE).any(axis=0)
            ]
            for scores in (cells[4:_OUTPUT_ROWS], cells[_OUTPUT_ROWS:])
        )
        return finds, faces

    def _look_again(self, window: Window, boxes: Vector) -> Vector:
        """(n, looks, 2): the two scores of what is in each box, turned and brought to size."""
        lengths = _sides(boxes) / BACK_SIDE
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2 @ (1, 1j)
        steps = lengths[:, None] / [length * np.exp(1j * turn) for length, turn in _LOOKS]
        origins = middles[:, None] - steps * (1 + 1j) * _PATCH_PX / 2
        places = zip(origins.flat, steps.flat, strict=True)
        cells = self._network.on_batch([window.patch(*p, _PATCH_PX) for p in places])
        central = np.hypot(*(cells[:, :2] - _PATCH_PX / 2).transpose(1, 0, 2)) < _NEAR_PX
        scores = cells[:, 4:_OUTPUT_ROWS] * central[:, None]
        return np.asarray(scores.max(axis=2).reshape(*steps.shape, 2))


def appearance_of(window: Window, box: Vector) -> Vector:
    """Its blueness, redness and brightness, and how much each colour varies across it."""
    width = _DISC * float(_sides(box[None])[0])
    origin = complex(*(box[:2] + box[2:] - width) / 2)
    disc = window.patch(origin, complex(width / _DISC_PX / 2), 2 * _DISC_PX)
    disc = cv2.pyrDown(disc.astype(np.float32) + _BLACK_LEVEL)
    colours = cv2.blur(disc, (3, 3)).reshape(-1, 3)
    blue, green, red = np.log(mean := _WEIGHTS @ colours)
    pattern = np.sqrt(_WEIGHTS @ np.square(colours - mean)) / mean
    return np.array([blue - green, red - green, green * _BRIGHTNESS_WEIGHT, *pattern])


def under_a_sheen(appearance: Vector) -> Vector:
    """(n, 6): what it may be, were a lamp adding no white to it, or more and more."""
    means = np.exp(appearance[2] / _BRIGHTNESS_WEIGHT + np.insert(appearance[:2], 1, 0))
    own = means - _SHEENS[max(0, means.min() - _BLACK_LEVEL) >= _SHEENS, None]
    blue, green, red = np.log(own).T
    colours = blue - green, red - green, green * _BRIGHTNESS_WEIGHT
    return np.column_stack([*colours, appearance[3:] * means / own])


def boldness(appearance: Vector) -> float:
    """How much its most varied colour varies."""
    return float(appearance[3:].max(initial=0))


def read_lengths(corners: list[Corner]) -> list[float]:
    return [corner.card_length for corner in corners if corner.confidence > _SIZING_CHANCE]


def _scale(window: Window, lengths: list[float]) -> float | None:
    """The one that suits the smaller cards, which are the far ones."""
    if not lengths:
        return None
    wanted = Zoom.WORKING_CARD_PX / float(np.percentile(lengths, 15))
    return min(wanted, _MAX_SIDE_PX / max(window.size_wh))


def _sides(boxes: Vector) -> Vector:
    return np.asarray(np.sqrt((boxes[:, 2:4] - boxes[:, :2]).prod(axis=1)))


def _one_each(boxes: Vector) -> Vector:
    """The best first. A box that is mostly inside a better one, or around it, is the same thing."""
    found = []
    rest = boxes[np.argsort(-boxes[:, 4:].max(axis=1, initial=0))]
    while len(rest):
        found.append(best := rest[0])
        sides = np.minimum(rest[:, 2:4], best[2:4]) - np.maximum(rest[:, :2], best[:2])
        areas = (rest[:, 2:4] - rest[:, :2]).prod(axis=1)
        rest = rest[1:][(sides.clip(0).prod(axis=1) < 0.5 * np.minimum(areas, areas[0]))[1:]]
    return np.array(found).reshape(-1, boxes.shape[1])
