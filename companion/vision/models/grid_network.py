"""Runs a YOLO model that reports on each cell of a grid, at any scale."""

from pathlib import Path

import cv2
import numpy as np

from companion.errors import InputError
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.runtime import Network

_STRIDE_PX = 32


class CellNetwork:
    """Each cell gives `rows` numbers: a box's centre and size, class scores, then any keypoints."""

    def __init__(self, file: Path, rows: int) -> None:
        self._network = Network(file)
        if self.on_batch([np.zeros((_STRIDE_PX, _STRIDE_PX, 3), np.uint8)]).shape[1] != rows:
            raise InputError(f"{file} is the wrong model: rebuild it with `companion train`")

    def on_batch(self, pictures: list[Picture]) -> Vector:
        """(n, rows, cells), for pictures of one size that is a multiple of the stride."""
        return self._network(cv2.dnn.blobFromImages(pictures, 1 / 255, swapRB=True))

    def on_picture(self, picture: Picture, scale: float) -> tuple[Vector, Vector]:
        """(rows, cells), and the factors that take its x and y to the picture's."""
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        padding = 0, -height % _STRIDE_PX, 0, -width % _STRIDE_PX
        padded = cv2.copyMakeBorder(
            scaled(picture, (width, height)), *padding, cv2.BORDER_REPLICATE
        )
        return self.on_batch([padded])[0], np.array(picture.shape[1::-1]) / (width, height)


def scaled(picture: Picture, size: tuple[int, int]) -> Picture:
    """Halving first keeps fine print from aliasing, at a tenth of the cost of an area filter."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return cv2.resize(picture, size)


def turned_patch(picture: Picture, origin: complex, step: complex, side_px: int) -> Picture:
    """As complex numbers, the patch's pixel p shows the picture's origin + step * p."""
    # Sampling a large thing sparsely would alias, so it is cut larger and then averaged down.
    fine = min(4, max(1, round(abs(step))))
    step /= fine
    origin += (step - 1) * (1 + 1j) / 2
    patch = cv2.warpAffine(
        picture,
        np.array([(step.real, -step.imag, origin.real), (step.imag, step.real, origin.imag)]),
        (side_px * fine, side_px * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA)
