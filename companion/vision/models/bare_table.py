"""A cheap first pass that spares the finder the bare table, which is most of a picture."""

import cv2
import numpy as np

from companion.vision.models.detections import Picture, Region

# Ink darkens some colour by this share within a few pixels, and wood grain does not. Of 875 indices
# in photos taken in hard light, two were fainter. Sensor noise stays under these grey levels.
_CONTRAST = 0.25
_NOISE_LEVELS = 7
# The network sees at least this many pixels around the ink.
_MARGIN_PX = 16
# In a picture of fewer pixels there is little to save, so even the faintest print gets a look.
_SMALL_PIXELS = 200_000
# Above this share of the picture, one run on all of it is quicker than several on its parts.
_MOSTLY_PRINT = 0.8


def printed_regions(picture: Picture, cell_px: int) -> list[Region]:
    """Separate boxes that hold all the print. They, like the picture, are of whole cells."""
    height, width = picture.shape[:2]
    if height * width < _SMALL_PIXELS:
        return [(0, 0, width, height)]
    small = cv2.resize(picture, (width // 2, height // 2))
    near = np.ones((4, 4), np.uint8)
    darkest = cv2.convertScaleAbs(cv2.erode(small, near), None, 1 / (1 - _CONTRAST), _NOISE_LEVELS)
    ink = cv2.subtract(cv2.dilate(small, near), darkest)
    ink = cv2.dilate(cv2.transform(ink, np.ones((1, 3))), np.ones((_MARGIN_PX + 1,) * 2, np.uint8))
    rows = ink.reshape(height // cell_px, cell_px // 2, -1).max(axis=1)
    cells = rows.reshape(len(rows), -1, cell_px // 2).max(axis=2)
    while True:
        boxes = cv2.connectedComponentsWithStats(cells, connectivity=4)[2][1:].tolist()
        if all(area == wide * tall for _, _, wide, tall, area in boxes):
            break
        for x, y, wide, tall, _ in boxes:
            cells[y : y + tall, x : x + wide] = 1
    if np.count_nonzero(cells) > _MOSTLY_PRINT * cells.size:
        return [(0, 0, width, height)]
    return [
        (x * cell_px, y * cell_px, (x + wide) * cell_px, (y + tall) * cell_px)
        for x, y, wide, tall, _ in boxes
    ]
