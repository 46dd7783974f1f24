"""Small painting tools shared by everything that is drawn."""

from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[Any]
"""uint8: (height, width, 3) in BGR, or (height, width) for a mask where 255 is ink."""

Points = NDArray[Any]
"""(n, 2) floats, x then y."""

Colour = tuple[int, int, int]
Rng = np.random.Generator

WHITE: Colour = (255, 255, 255)
_T = TypeVar("_T")


def pick(rng: Rng, options: Sequence[_T]) -> _T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def any_colour(rng: Rng, low: int = 0, high: int = 256) -> Colour:
    blue, green, red = (int(value) for value in rng.integers(low, high, 3))
    return blue, green, red


def filled(size_wh: tuple[int, int], colour: Sequence[float]) -> Pixels:
    picture = np.empty((size_wh[1], size_wh[0], 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), size_wh, colour, -1)


def resized(picture: Pixels, width: float, height: float) -> Pixels:
    size = max(1, round(width)), max(1, round(height))
    shrinking = size[1] < picture.shape[0]
    return cv2.resize(
        picture, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    )


def trimmed(mask: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + height, x : x + width]


def blend(under: Pixels, over: Pixels, mask: Pixels) -> None:
    """Paint `over` onto `under`, in place, wherever the mask has ink."""
    weight = mask.astype(np.float32) / 255
    under[:] = cv2.blendLinear(over, under, weight, 1 - weight)


def darken(picture: Pixels, mask: Pixels, strength: float) -> None:
    light = cv2.convertScaleAbs(mask, alpha=-strength, beta=255)
    picture[:] = cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def stamp(picture: Pixels, mask: Pixels, centre_x: float, top: float, colour: Colour) -> None:
    """Print a mask in one ink. Whatever falls off the picture is left out."""
    x, y = round(centre_x - mask.shape[1] / 2), round(top)
    mask = mask[max(0, -y) :, max(0, -x) :]
    x, y = max(0, x), max(0, y)
    under = picture[y : y + mask.shape[0], x : x + mask.shape[1]]
    if under.size:
        height, width = under.shape[:2]
        blend(under, filled((width, height), colour), mask[:height, :width])


def polygon(picture: Pixels, points: ArrayLike, colour: Sequence[float]) -> None:
    sixteenths = np.rint(np.asarray(points) * 16).astype(np.int32)
    cv2.fillPoly(picture, [sixteenths], colour, cv2.LINE_AA, shift=4)


def ellipse_points(x: float, y: float, radius_x: float, radius_y: float) -> Points:
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.column_stack([x + radius_x * np.cos(turn), y + radius_y * np.sin(turn)])


def smooth_noise(rng: Rng, size_wh: tuple[int, int], cells_wh: tuple[int, int]) -> NDArray[Any]:
    """A float32 field around zero that varies over about one cell."""
    coarse = rng.standard_normal((cells_wh[1], cells_wh[0]), dtype=np.float32)
    return cv2.resize(coarse, size_wh, interpolation=cv2.INTER_CUBIC)


def project(matrix: NDArray[Any], points: ArrayLike) -> Points:
    """Apply a 3x3 homography."""
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float64)[None], matrix)[0])
