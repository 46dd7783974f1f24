"""Runs a YOLO model that reports on each cell of a grid, at any scale."""

from pathlib import Path

import cv2
import numpy as np

from companion.errors import InputError
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.runtime import Network
from companion.vision.models.windows import Window

STRIDE_PX = 32


class CellNetwork:
    """Each cell gives a box's centre and size, class scores, then any keypoints: `rows` in all."""

    def __init__(self, file: Path, rows: int, threads: int = 1) -> None:
        self._network = Network(file, threads)
        blank = np.zeros((STRIDE_PX, STRIDE_PX, 3), np.uint8)
        if self._network.input_names != ["pictures"] or self.on_batch([blank]).shape[1] != rows:
            raise InputError(f"{file} is the wrong model: rebuild it with `companion train`")

    def on_batch(self, pictures: list[Picture]) -> Vector:
        """(n, rows, cells), for pictures of one size that is a multiple of the stride."""
        return self._network(np.stack(pictures))

    def on_picture(self, picture: Picture) -> Vector:
        """(rows, cells). It is not copied into a batch."""
        return np.asarray(self._network(picture[None])[0])

    def on_window(self, window: Window, scale: float) -> tuple[Vector, Vector]:
        """(rows, cells), and the factors that take its x and y to the window's."""
        picture, to_window = in_whole_cells(window, scale)
        return self.on_picture(picture), to_window


def in_whole_cells(window: Window, scale: float) -> tuple[Picture, Vector]:
    """Scaled and padded, and the factors that take its x and y to the window's."""
    width, height = (max(1, round(side * scale)) for side in window.size_wh)
    padding = 0, -height % STRIDE_PX, 0, -width % STRIDE_PX
    padded = cv2.copyMakeBorder(window.scaled((width, height)), *padding, cv2.BORDER_REPLICATE)
    return padded, np.divide(window.size_wh, (width, height))
