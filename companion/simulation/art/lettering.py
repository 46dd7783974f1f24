"""The figures of a corner index, as masks: from the project's own pen strokes, or from a font."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.game.alphabets import GLYPHS
from companion.simulation.art.paint import Pixels, Points, Rng, pick, resized, trimmed

Lettering = dict[str, Pixels]
"""A mask for each glyph."""

_HEIGHT_PX = 96
_MARGIN_PX = 40

# Each figure has one or more shapes. A shape is strokes parted by ";", and a stroke is x,y points
# in tenths of the figure's box. "~" rounds a stroke's corners, and "+" marks a serif.
_SHAPES = {
    "A": ("0,10 5,0 10,10; 2,7 8,7; +-1.5,10 2.5,10; +7.5,10 11.5,10",),
    "2": (
        "~0,3 0,0 10,0 10,4.5 0,6.5 0,10; 0,10 10,10; +10,10 10,8",
        "~0,2.5 1,0 10,0 10,4 0,10; 0,10 10,10; +10,10 10,8",
    ),
    "3": (
        "0,0 10,0 4,4; ~4,4 10,4 10,10 0,10 0,7.5; +0,0 0,2",
        "~0,2 0,0 9.5,0 9.5,4.7 3.5,4.7; ~3.5,4.7 10,4.7 10,10 0,10 0,7.7",
    ),
    "4": ("7.5,10 7.5,0 -0.5,7 11,7; +5,10 10,10",),
    "5": ("9.5,0 0.5,0 0.5,4.6; ~0.5,4.6 3,3.6 10,3.6 10,10 0,10 0,7.7",),
    "6": (
        "~9.5,1.8 9,0 0,0 0,10 10,10 10,4 0,4 0,7",
        "~7.5,0 0,0.5 0,10 10,10 10,4 2,4 0,5.5",
    ),
    "7": ("0,0 10,0; ~10,0 4.5,5.5 4,10; +0,0 0,2", "0,0 10,0 3,10; +0,0 0,2; +1,10 5.5,10"),
    "8": ("~5,4.5 0.7,4.5 0.7,0 9.3,0 9.3,4.5 5,4.5; ~5,4.5 0,4.5 0,10 10,10 10,4.5 5,4.5",),
    "9": (
        "~0.5,8.2 1,10 10,10 10,0 0,0 0,6 10,6 10,3",
        "~2.5,10 10,9.5 10,0 0,0 0,6 8,6 10,4.5",
    ),
    "10": (
        "-1,0 -1,10; ~7.5,0 11,0 11,10 4,10 4,0 7.5,0",
        "-3,1.5 -0.5,0 -0.5,10; ~8,0 11.5,0 11.5,10 4.5,10 4.5,0 8,0; +-2.5,10 1.5,10",
    ),
    "J": ("~8,0 8,10 0,10 0,7; +4.5,0 11,0", "~7,0 7,10 0,10 0,8; 2,0 11,0"),
    "Q": (
        "~5,0 10,0 10,9.5 0,9.5 0,0 5,0; ~4,6.5 7,8 9,10.5 11.5,10.3",
        "~5,0 10,0 10,9.5 0,9.5 0,0 5,0; ~0,7 5,6 7,10.8 11,10.5",
        "~5,0 10,0 10,9 0,9 0,0 5,0; ~5,9 6,11 11,11",
    ),
    "K": ("1,0 1,10; 9,0 1,6.3; 4,4 9.5,10; +-1,0 3,0; +-1,10 3,10; +6.5,0 11,0; +7,10 11.5,10",),
    "1": ("5,0 5,10; +2,0 8,0; +2,10 8,10", "1.5,2 5.5,0 5.5,10; +2,10 9,10"),
    "V": ("0,0 5,10 10,0; +-1.5,0 2.5,0; +7.5,0 11.5,0",),
    "D": ("1,0 1,10; ~1,0 10,0 10,10 1,10; +-1,0 1,0; +-1,10 1,10",),
    "R": ("1,0 1,10; ~1,0 9.5,0 9.5,5.2 1,5.2; 5.5,5.2 9.7,10; +-1,0 1,0; +-1,10 3,10",),
    "B": ("1,0 1,10; ~1,0 9.3,0 9.3,4.7 1,4.7; ~1,4.7 10,4.7 10,10 1,10; +-1,0 1,0; +-1,10 1,10",),
    "H": ("1,0 1,10; 9,0 9,10; 1,5 9,5; +-1,0 3,0; +-1,10 3,10; +7,0 11,0; +7,10 11,10",),
    "E": ("9,0 1,0 1,10 9,10; 1,4.8 7,4.8; +-1,0 1,0; +-1,10 1,10; +9,0 9,2; +9,10 9,8",),
    "Kn": (
        "-1,0 -1,10; 5.5,0 -1,6.3; 1.5,4 6,10; 10,4.5 10,10; ~10,6 12,4.5 15,4.5 15,10",
        "-1,0 -1,10; 5.5,0 -1,6.3; 1.5,4 6.5,10; 9.5,1 9.5,6; ~9.5,2.5 11,1 14.5,1 14.5,6",
    ),
    "T": ("0,0 10,0; 5,0 5,10; +0,0 0,2; +10,0 10,2; +2.5,10 7.5,10",),
    "Д": (
        "~3,0 3,6 1,8.5; 3,0 8.5,0 8.5,8.5; -0.5,10.5 -0.5,8.5 10.5,8.5 10.5,10.5; +1.5,0 10,0",
        "1,8.5 5,0 9,8.5; -0.5,10.5 -0.5,8.5 10.5,8.5 10.5,10.5",
    ),
    # No alphabet that the models know has these, and training never shows them.
    "W": ("-2,0 1.5,10 5,1 8.5,10 12,0; +-3.5,0 -0.5,0; +10.5,0 13.5,0",),
    "G": ("~10,2.3 10,0 0,0 0,10 10,10 10,5.5; 5,5.5 10,5.5",),
    "Ж": ("5,0 5,10; -2,0 2.5,5 -2,10; 12,0 7.5,5 12,10; 2.5,5 7.5,5",),
}
# What teaches the reader that a glyph may be none that it knows.
_STRANGE_GLYPHS = (
    *"CFLMNOPSUXYZБГИПФЦЧШЮЛΣΩΨΘΞΛ&?%#@§£$+=acdefhkmnprsuxyz",
    *("11", "12", "13", "C", "F", "M", "N", "P", "U", "Kr", "Dm", "Fa"),
)
_SPELLINGS = {"E": ("E", "E", "E", "Es"), "Kn": ("Kn", "Kn", "KN"), "1": ("1", "1", "1", "I")}
# No font has this character, so it comes out as the font's mark for a missing one.
_MISSING = "\U0010fffd"


def pen_lettering(rng: Rng) -> Lettering:
    """A new typeface in the manner of card makers: narrow, even and rather square."""
    box = np.array([rng.uniform(4.4, 6.4), _HEIGHT_PX / 10])
    radius_px = rng.uniform(16, 46)
    nib_width = int(rng.integers(9, 20))
    nib_height = max(4, round(nib_width * rng.uniform(0.5, 1.0)))
    nib_shape = cv2.MORPH_RECT if rng.random() < 0.3 else cv2.MORPH_ELLIPSE
    nib = cv2.getStructuringElement(nib_shape, (nib_width, nib_height))
    serifs = rng.random() < 0.7
    lettering = {}
    for glyph, shapes in _SHAPES.items():
        mask = np.zeros((_HEIGHT_PX + 2 * _MARGIN_PX,) * 2, np.uint8)
        for stroke in map(str.strip, pick(rng, shapes).split(";")):
            if stroke.startswith("+") and not serifs:
                continue
            points = np.array([p.split(",") for p in stroke.lstrip("~+").split()], float) * box
            if stroke.startswith("~"):
                points = _rounded(points, radius_px)
            cv2.polylines(mask, [np.rint(points + _MARGIN_PX).astype(np.int32)], False, (255,))
        lettering[glyph] = trimmed(cv2.dilate(mask, nib))
    return lettering


def _rounded(points: Points, radius_px: float) -> Points:
    along = np.linspace(0, 1, 9)[:, None]
    path = [points[:1]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        start, end = (
            corner + (other - corner) * min(0.5, radius_px / float(np.hypot(*(other - corner))))
            for other in (before, after)
        )
        path.append((1 - along) ** 2 * start + 2 * along * (1 - along) * corner + along**2 * end)
    return np.vstack([*path, points[-1:]])


def font_lettering(font_file: Path, rng: Rng) -> Lettering:
    """The glyphs that a font has, squeezed as card makers do, and spelt in one of their ways."""
    font = ImageFont.truetype(font_file, 120)
    squeeze = rng.uniform(0.6, 1.05)
    marked_zero = "mono" in font_file.name.lower()
    spellings = _SPELLINGS | {"10": ("1O", "IO") if marked_zero else ("10", "10", "I0", "lO")}
    texts = {glyph: pick(rng, spellings.get(glyph, (glyph,))) for glyph in GLYPHS}
    return {g: _squeezed(text, font, squeeze, rng) for g, text in texts.items() if _has(font, text)}


def strange_glyph(font_files: Sequence[Path], rng: Rng) -> Pixels:
    """A letter or sign of no known alphabet, or a few strokes that are no letter at all."""
    if font_files and rng.random() < 0.75:
        font, text = ImageFont.truetype(pick(rng, font_files), 120), pick(rng, _STRANGE_GLYPHS)
        if _has(font, text):
            return _squeezed(text, font, rng.uniform(0.55, 1), rng)
    mask = np.zeros((_HEIGHT_PX + 2 * _MARGIN_PX,) * 2, np.uint8)
    box, thickness = (rng.uniform(12, 22), _HEIGHT_PX / 4), int(rng.integers(8, 16))
    for _ in range(int(rng.integers(2, 4))):
        places = rng.choice(25, int(rng.integers(3, 6)), replace=False)
        points = np.column_stack(np.divmod(places, 5)) * box
        points = _rounded(points, 40) if rng.random() < 0.5 else points
        cv2.polylines(mask, [(points + _MARGIN_PX).astype(np.int32)], False, (255,), thickness)
    return trimmed(mask)


def _has(font: ImageFont.FreeTypeFont, text: str) -> bool:
    mask = written(text[0], font)
    return bool(mask.size) and not np.array_equal(mask, written(_MISSING, font))


def _squeezed(text: str, font: ImageFont.FreeTypeFont, squeeze: float, rng: Rng) -> Pixels:
    mask = written(text, font)
    width_px = mask.shape[1] * _HEIGHT_PX / mask.shape[0] * squeeze
    if len(text) > 1:
        width_px = min(width_px, _HEIGHT_PX * rng.uniform(0.7, 1.15))
    return resized(mask, width_px, _HEIGHT_PX)


@lru_cache(maxsize=64)
def written(text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont | None = None) -> Pixels:
    """Any text as a mask."""
    font = font or ImageFont.load_default(60)
    _, _, right, bottom = font.getbbox(text)
    sheet = Image.new("L", (int(right) + 40, int(bottom) + 10))
    ImageDraw.Draw(sheet).text((20, 0), text, 255, font)
    return trimmed(np.array(sheet))
