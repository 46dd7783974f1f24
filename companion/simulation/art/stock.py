"""Pictures from an art folder, decoded once."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from companion.simulation.art.paint import Pixels, resized


@lru_cache(maxsize=8192)
def load_stock(file: Path, height_px: int | None = None) -> Pixels:
    """The picture on white, at its own height or the given one. Callers must not paint on it."""
    if height_px is not None:
        whole = load_stock(file)
        return resized(whole, whole.shape[1] * height_px / whole.shape[0], height_px)
    with Image.open(file) as picture:
        paper = Image.new("RGBA", picture.size, "white")
        paper.alpha_composite(picture.convert("RGBA"))
    return np.ascontiguousarray(np.asarray(paper)[..., 2::-1])


@lru_cache(maxsize=256)
def load_cut_out(file: Path) -> Pixels:
    """(height, width, 4): blue, green, red and opacity. Callers must not paint on it."""
    with Image.open(file) as picture:
        return np.ascontiguousarray(np.asarray(picture.convert("RGBA"))[..., [2, 1, 0, 3]])
