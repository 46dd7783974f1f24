"""Writes a line on a picture, in whatever alphabet a name is spelt."""

from contextlib import suppress
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.media.pictures import Picture

# OpenCV 5 brings a font with every common alphabet. Older Macs can install only OpenCV 4, which
# writes nothing but ASCII, and they all have this font.
_HAS_OWN_FONT = int(cv2.__version__.partition(".")[0]) >= 5
_MACOS_FONT = "Arial Unicode.ttf"
_WEIGHT = 600


def text_width_px(text: str, size_px: int) -> int:
    if _HAS_OWN_FONT:
        return cv2.getTextSize((0, 0), text, (0, 0), cv2.FontFace("sans"), size_px, _WEIGHT)[2]
    return round(_system_font(size_px).getlength(text))


def write_text(
    canvas: Picture, text: str, baseline_xy: tuple[int, int], size_px: int, bgr: tuple[int, ...]
) -> None:
    if _HAS_OWN_FONT:
        cv2.putText(canvas, text, baseline_xy, bgr, cv2.FontFace("sans"), size_px, _WEIGHT)
        return
    image = Image.fromarray(canvas)
    ImageDraw.Draw(image).text(baseline_xy, text, bgr, _system_font(size_px), anchor="ls")
    canvas[:] = np.asarray(image)


@cache
def _system_font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    with suppress(OSError):
        return ImageFont.truetype(_MACOS_FONT, size_px)
    return ImageFont.load_default(size_px)
