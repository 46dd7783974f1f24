"""Cuts corner indices out of a picture, upright and all one size, for the reader."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

CROP_WH = (32, 48)
# The index fills this much of the crop's height; the rest forgives a loose fit.
_INDEX_PX = 37
_CARD_CROP_WH, _CARD_PX = (48, 64), 58
# In card lengths, from the middle of a usual index.
_INDEX_TO_CENTRE = 0.46
# Around an index, this quantile of each colour is bare paper.
_PAPER_QUANTILE = 0.82
# These keep a dark or flat crop's noise from being stretched into a pattern: in grey levels, as a
# share of the paper's brightness, and in standard contrasts.
_BLACK_LEVEL = 6.0
_CONTRAST_FLOOR = 0.04
MAX_CONTRAST = 4.0
# Skin is darker than this share of the paper in some colour. It also varies by less than this
# share across a square of these pixels, as blurred print does not.
_NOT_PAPER = 0.78
_FLAT = 0.1
_BROADER_THAN_INK = np.ones((7, 7), np.uint8)


def cut_index(
    picture: NDArray[Any],
    top: NDArray[Any],
    bottom: NDArray[Any],
    across: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The (48, 32, 3) crop of the index that runs from `top` to `bottom`.

    In a slanting view, `across` is how the picture shows that length turned square on the table.
    """
    return _cut(picture, top, bottom, across, CROP_WH, _INDEX_PX)


def cut_card(
    picture: NDArray[Any],
    top: NDArray[Any],
    bottom: NDArray[Any],
    across: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The same for a whole card, which comes on its side so that it fits beside its index."""
    return np.rot90(_cut(picture, top, bottom, across, _CARD_CROP_WH, _CARD_PX))


def card_ends(keypoints: NDArray[Any]) -> NDArray[Any]:
    """The top and bottom (n, 2, 2) of the cards whose indices have these keypoints (n, 3, 2)."""
    top, bottom, centre = (keypoints @ (1, 1j)).T
    length = np.abs(centre - (top + bottom) / 2) / _INDEX_TO_CENTRE
    ends = centre[:, None] + np.outer(length * np.exp(1j * np.angle(bottom - top)), (-0.5, 0.5))
    return np.stack([ends.real, ends.imag], axis=-1)


def _cut(
    picture: NDArray[Any],
    top: NDArray[Any],
    bottom: NDArray[Any],
    across: NDArray[Any] | None,
    size_wh: tuple[int, int],
    length_px: int,
) -> NDArray[Any]:
    width, height = size_wh
    down_x, down_y = (bottom - top) / length_px
    right_x, right_y = (down_y, -down_x) if across is None else across / length_px
    # Sampling a large index sparsely would alias, so it is cut larger and then averaged down.
    fine = min(4, max(1, round(abs(right_x * down_y - right_y * down_x) ** 0.5 + 0.15)))
    axes = np.array([(right_x, down_x), (right_y, down_y)]) / fine
    origin = (top + bottom) / 2 - 0.5 - axes @ ((np.array(size_wh) * fine - 1) / 2)
    crop = cv2.warpAffine(
        picture,
        np.column_stack([axes, origin]),
        (width * fine, height * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return crop if fine == 1 else cv2.resize(crop, size_wh, interpolation=cv2.INTER_AREA)


def inverted(picture: NDArray[Any]) -> NDArray[Any]:
    """Light for dark with every hue kept, so that a black deck looks like a white one."""
    blue, green, red = cv2.split(picture)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    return cv2.merge([plane - least + (255 - most) for plane in (blue, green, red)])


def hidden_shares(crops: NDArray[Any]) -> NDArray[Any]:
    """(n,): the share of each crop's rank that lies under something too broad to be ink."""
    index = np.sort(crops[:, 5:43:2, 8:25:2].reshape(len(crops), -1, 3), axis=1, kind="stable")
    paper = index[:, round(_PAPER_QUANTILE * (index.shape[1] - 1))].astype(float)
    tops = np.vstack(list(crops[:, :32] / (paper[:, None, None] + _BLACK_LEVEL).astype(np.float32)))
    shade = np.minimum(np.minimum(tops[..., 0], tops[..., 1]), tops[..., 2])
    flat = cv2.morphologyEx(shade, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < _FLAT
    middles = cv2.erode((flat & (shade < _NOT_PAPER)).view(np.uint8), _BROADER_THAN_INK)
    broad = cv2.dilate(middles, _BROADER_THAN_INK, iterations=2)
    return np.asarray(broad.reshape(len(crops), 32, -1)[:, 8:24, 10:22].mean(axis=(1, 2)))


def levelled(crops: NDArray[Any]) -> NDArray[np.float32]:
    """(n, 48, width, 3) BGR crops, with the index at the left, as (n, 3, 48, width) RGB input.

    The paper becomes zero, whatever the colour of the lamp, and the ink gets a standard contrast.
    """
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2)[:, ::-1]).astype(np.float32)
    index = np.sort(planes[:, :, 5:43:2, 8:25:2].reshape(len(crops), 3, -1))
    paper = index[..., round(_PAPER_QUANTILE * index.shape[2]), None] + _BLACK_LEVEL
    ink = (index + _BLACK_LEVEL) / paper - 1
    contrast = np.sqrt(np.square(ink).mean(axis=(1, 2), keepdims=True)) + _CONTRAST_FLOOR
    planes -= (paper - _BLACK_LEVEL)[..., None]
    planes /= (paper * contrast)[..., None]
    return planes.clip(-MAX_CONTRAST, MAX_CONTRAST, out=planes)
