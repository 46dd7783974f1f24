"""The mask's answer for one picture, and what it says of the piles that the other models found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.vision.models.backs import appearance_of
from companion.vision.models.detections import HALF_SEEN, Detections, Patch, Picture, Vector
from companion.vision.models.mask import CELL_PX, MaskModel, Surface, small_size
from companion.vision.models.windows import Window, mapped, scaled
from companion.vision.reading.plane import Plane

Cells = NDArray[np.bool_]
"""(rows, columns): yes or no for each cell of the mask."""

UNSURE, OUTSIDE = len(Surface), len(Surface) + 1
"""More labels: likeliest to be table but not surely so, and out of the picture."""

# Bare table can accuse a player, so it takes this chance.
_SURELY_TABLE = 0.8
# A pile on the plane, from a squared one to a wide fan: its area, and its length over its width.
_BACK_AREA = (0.5, 1.15)
_FACE_AREA = (0.45, 2.4)
_BACK_SLENDERNESS = 1.9
# A find keeps its whole score if the mask gives its middle this chance of being card.
_BORNE_OUT = 0.4
# The mask may take a lone back for clutter, so a find needs it less and less between these scores.
# On 300 composed tables, four piles in five scored 0.85, and no pattern of a cloth did.
_SURE_ALONE = (0.75, 0.9)
# The mask alone is this sure, at most, of a thing that has a card's shape.
_MASK_ALONE = 0.7
# With less than this chance of being a back, a cell is no part of one.
_MAYBE_A_BACK = 0.06
# All of a pile lies within so many of its sides from its centre.
_WHOLE_CARD = 0.6
# A back shows nothing with this chance of being an index.
_AN_INDEX = 0.9
_MIDDLE = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]) * 0.15
# A square of this side has about a card's area. These places are over it, and round it.
_CARD_SIDE = 0.9
_ALL_OVER = (np.argwhere(np.ones((7, 7))) / 6 - 0.5) * _CARD_SIDE
_ALL_ROUND = np.exp(2j * np.pi * np.arange(len(_ALL_OVER)) / len(_ALL_OVER))[:, None].view(float)
# A plain back on a plain table alters little more than its edge. A camera that slips alters all.
_ALTERED_SHARE, _UNALTERED_SHARE = 0.25, 0.1


@dataclass(frozen=True, eq=False)
class Surfaces:
    """`chances` is (4, rows, columns), by Surface. `to_cells` takes the picture's pixels there.

    In a video, `altered` cells do not look as they did when the camera first saw them.
    """

    chances: Vector
    to_cells: Vector
    altered: Cells | None = None

    @classmethod
    def of(cls, picture: Picture, model: MaskModel) -> "Surfaces":
        """For a photo, of whose bare table nothing is known."""
        size_wh = picture.shape[1], picture.shape[0]
        width, height = small_size(size_wh)
        unknown = np.zeros((height // CELL_PX, width // CELL_PX, 4), np.uint8)
        to_cells = np.diag([*np.divide((width, height), size_wh) / CELL_PX, 1])
        return cls(model(scaled(picture, (width, height)), unknown), to_cells)

    @cached_property
    def labels(self) -> Vector:
        """(rows, columns): each cell's Surface, or UNSURE."""
        labels = self.chances.argmax(axis=0).astype(np.uint8)
        labels[(labels == Surface.TABLE) & (self.chances[Surface.TABLE] < _SURELY_TABLE)] = UNSURE
        return np.asarray(labels)

    @cached_property
    def cards(self) -> Cells:
        return np.asarray((self.labels == Surface.BACK) | (self.labels == Surface.FACE))

    @cached_property
    def hands(self) -> Cells:
        return np.asarray(self.labels == Surface.HAND)

    def overruled(self, labels: ArrayLike, cells: Cells) -> "Surfaces":
        """With these cells surely so: `labels` is one Surface, or one for every cell."""
        if not cells.any():
            return self
        sure = np.arange(len(Surface))[:, None, None] == labels
        return replace(self, chances=np.where(cells, sure, self.chances))

    def doubting(self, cells: Cells) -> "Surfaces":
        """With none of these cells surely table."""
        chances = self.chances.copy()
        table = chances[Surface.TABLE]
        np.minimum(table, _SURELY_TABLE - 0.01, out=table, where=cells)
        return replace(self, chances=chances)

    def pixels_of(self, cells: Cells) -> Vector:
        """(n, 2): their centres in the picture."""
        return mapped(np.linalg.inv(self.to_cells), np.argwhere(cells)[:, ::-1] + 0.5)


def could_be_a_hand(labels: Vector) -> Cells:
    """Beyond the picture's edge there may be one."""
    return np.asarray((labels == Surface.HAND) | (labels == OUTSIDE))


def sampled(grid: Vector, to_cells: Vector, points: ArrayLike, outside: float = 0) -> Vector:
    """The grid's value under each of (..., 2) points."""
    cells, (rows, columns) = mapped(to_cells, points), grid.shape
    x, y = cells[..., 0], cells[..., 1]
    inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    values = grid[(y * inside).astype(int), (x * inside).astype(int)]
    return np.asarray(np.where(inside, values, outside), grid.dtype)


def inside(outlines: Iterable[ArrayLike], to_cells: Vector, shape: tuple[int, ...]) -> Cells:
    """The cells that these convex outlines cover."""
    cells = np.zeros(shape, np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(cells, mapped(to_cells, outline).astype(np.int32), (1,))
    return cells.view(bool)


def grown(cells: Cells, by: int = 1) -> Cells:
    square = np.ones((2 * by + 1,) * 2, np.uint8)
    return np.asarray(cv2.dilate(cells.view(np.uint8), square).view(bool))


def blobs(cells: Cells, least: int = 1, mostly_in: Cells | None = None) -> list[Cells]:
    """Those of at least so many cells."""
    count, labels = cv2.connectedComponents(cells.view(np.uint8), connectivity=4)
    sizes = np.bincount(labels[cells], minlength=count)
    if mostly_in is not None:
        sizes *= 2 * np.bincount(labels[cells & mostly_in], minlength=count) >= sizes
    return [labels == label for label in np.flatnonzero(sizes >= least).tolist()]


def with_support(found: Detections, surfaces: Surfaces, to_pixels: Vector) -> Detections:
    """Each patch with how far the mask bears it out. `to_pixels` takes them to the picture."""
    card = surfaces.chances[Surface.BACK] + surfaces.chances[Surface.FACE]

    def supported(patches: list[Patch]) -> list[Patch]:
        if not patches:
            return []
        points = np.reshape([p.centre + _MIDDLE * p.side for p in patches], (-1, len(_MIDDLE), 2))
        shares = sampled(card, surfaces.to_cells @ to_pixels, points).mean(axis=1) / _BORNE_OUT
        least = np.interp([patch.score for patch in patches], _SURE_ALONE, (0, 1))
        supports = shares.clip(least, 1).tolist()
        return [replace(p, support=n) for p, n in zip(patches, supports, strict=True)]

    backs, jokers, faces = map(supported, (found.backs, found.jokers, found.faces))
    return replace(found, backs=backs, jokers=jokers, faces=faces)


def with_outlines(
    found: Detections, surfaces: Surfaces, table: Window, plane: Plane, within: Cells
) -> Detections:
    """Detections on the plane, in doubt where the mask sees no card, and with the piles that
    only the mask shows `within` these cells: a plain sleeve, or a fan too far away to read.

    A face with no index on it is given its appearance, since it may be a picture on a back.
    """
    described = partial(_described, table, surfaces)
    backs, faces = list(map(described, found.backs)), _doubted(found.faces)
    indices = np.reshape([c.middle for c in found.corners if c.index_chance > _AN_INDEX], (-1, 2))

    def has_an_index(patch: Patch) -> bool:
        return bool((np.hypot(*(indices - patch.centre).T) < _WHOLE_CARD * patch.side).any())

    # The mask may take part of a pale back for a face, and be unsure of a plain one.
    maybe = surfaces.cards | (surfaces.chances[Surface.BACK] > _MAYBE_A_BACK)
    shapes = [*_card_shapes(surfaces, surfaces.cards, Surface.BACK, plane, within)]
    faint = _card_shapes(surfaces, maybe, Surface.BACK, plane, within)
    shapes += [each for each in faint if not any(shape.has(each.centre) for shape in shapes)]
    for patch in shapes:
        if has_an_index(patch):
            continue
        same = [back for back in backs if patch.has(back.centre)]
        best = max(same, key=lambda back: back.score, default=None)
        either = 1 - (1 - patch.score) * (1 - (best.score if best else 0))
        kept = best or described(replace(patch, support=HALF_SEEN))
        backs = [*(back for back in backs if back not in same), replace(kept, score=either)]
    for patch in _card_shapes(
        surfaces, surfaces.labels == Surface.FACE, Surface.FACE, plane, within
    ):
        if not any(patch.has(face.centre) and face.score > patch.score for face in faces):
            faces = [*(face for face in faces if not patch.has(face.centre)), patch]
    faces = [face if has_an_index(face) else described(face) for face in faces]
    jokers = list(map(described, _doubted(found.jokers)))
    return replace(found, backs=backs, jokers=jokers, faces=faces)


def _described(table: Window, surfaces: Surfaces, patch: Patch) -> Patch:
    """A box grows as its card is turned, so on the plane the card's own size is used."""
    box = np.concatenate([patch.centre - _CARD_SIDE / 2, patch.centre + _CARD_SIDE / 2])
    was_put = was_there = False
    if surfaces.altered is not None:
        pixels = table.in_picture(patch.centre + np.array([_ALL_OVER, _ALL_ROUND]))
        here, around = sampled(surfaces.altered, surfaces.to_cells, pixels).mean(axis=1)
        was_put, was_there = bool(here - around > _ALTERED_SHARE), bool(here < _UNALTERED_SHARE)
    appearance = appearance_of(table, box)
    return replace(patch, appearance=appearance, was_put=was_put, was_there=was_there)


def _doubted(patches: list[Patch]) -> list[Patch]:
    return [replace(patch, score=patch.belief, support=1.0) for patch in patches]


def _card_shapes(
    surfaces: Surfaces, cells: Cells, kind: Surface, plane: Plane, within: Cells
) -> Iterator[Patch]:
    from_cells = plane.matrix @ np.linalg.inv(surfaces.to_cells)
    least, most = _BACK_AREA if kind is Surface.BACK else _FACE_AREA
    for blob in blobs(cells, least=4, mostly_in=within):
        if (chances := surfaces.chances[kind][blob]).max() < _MAYBE_A_BACK:
            continue
        # Each cell reaches half a cell beyond its centre, and a blob's corners are rounded.
        centres = cv2.convexHull(cv2.findNonZero(blob.view(np.uint8))).reshape(-1, 2) + 0.5
        points = mapped(from_cells, centres[:, None] + _MIDDLE / 0.3).reshape(-1, 2)
        hull = cv2.convexHull(points.astype(np.float32))
        short, long = sorted(cv2.minAreaRect(hull)[1])
        is_slender = kind is Surface.BACK and long > _BACK_SLENDERNESS * short
        if least < cv2.contourArea(hull) < most and not is_slender:
            score = _MASK_ALONE * float(chances.mean())
            yield Patch(np.concatenate([points.min(axis=0), points.max(axis=0)]), score)
