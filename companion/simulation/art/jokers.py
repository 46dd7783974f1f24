"""Drawn jokers: any figure, with a word or a sign where a card has its index."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from companion.simulation.art.bodies import FACE_WH, draw_figure
from companion.simulation.art.decks import blank_card
from companion.simulation.art.lettering import written
from companion.simulation.art.paint import (
    Colour,
    Pixels,
    Rng,
    any_colour,
    ellipse_points,
    filled,
    pick,
    polygon,
    resized,
    stamp,
)
from companion.simulation.art.patterns import draw_emblem

_INKS: tuple[Colour, ...] = ((20, 20, 20), (20, 20, 20), (40, 30, 200), (150, 70, 25))


def draw_joker(rng: Rng, figure: Pixels | None = None, fonts: Sequence[Path] = ()) -> Pixels:
    """Around the given figure, or a drawn one."""
    joker, ink = blank_card(), pick(rng, _INKS)
    if figure is None:
        figure = _any_figure(rng)
    x, y = int(rng.integers(48, 85)), int(rng.integers(35, 110))
    joker[y:-y, x:-x] = resized(figure, FACE_WH[0] - 2 * x, FACE_WH[1] - 2 * y)
    if rng.random() < 0.35:
        joker = cv2.cvtColor(cv2.cvtColor(joker, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.15:
        cv2.rectangle(joker, (x, y), (FACE_WH[0] - x, FACE_WH[1] - y), ink, 2)
    mark = _corner_mark(rng, _font(pick(rng, fonts)) if fonts else None)
    margin = rng.uniform(8, 22)
    places = [margin + mark.shape[1] / 2]
    if mark.shape[1] < x and rng.random() < 0.15:
        places.append(FACE_WH[0] - places[0])
    for _ in range(2):
        for place in places:
            stamp(joker, mark, place, 20, ink)
        joker = joker[::-1, ::-1].copy()
    return joker


def engraved(picture: Pixels, rng: Rng) -> Pixels:
    """A part of any picture as a line drawing, in one ink or tinted, as many jokers are."""
    picture = resized(picture, 200, 300)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    paper = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 11, int(rng.integers(2, 9))
    )
    drawing = filled((200, 300), pick(rng, _INKS))
    cv2.copyTo(picture if rng.random() < 0.4 else np.full_like(picture, 255), paper, drawing)
    outline = np.zeros_like(grey)
    polygon(
        outline, ellipse_points(0, 0, 100, 150) * rng.uniform(0.6, 1, (32, 1)) + (100, 150), (255,)
    )
    drawing[outline == 0] = 255
    return drawing


def _any_figure(rng: Rng) -> Pixels:
    figure = blank_card()
    if rng.random() < 0.6:
        return draw_emblem(figure, rng, spread_px=45)[70:-70, 62:-62]
    draw_figure(figure, rng)
    figure = np.roll(figure, 60, axis=0)
    for hip, foot in ((130, 95), (230, 270)):
        leg = [(hip - 45, 312), (hip + 45, 312), (foot, rng.uniform(400, 450))]
        polygon(figure, leg, any_colour(rng, 0, 220))
    return figure[50:-50, 50:-50]


def _corner_mark(rng: Rng, font: ImageFont.FreeTypeFont | None) -> Pixels:
    """A mask: the word down the side or along the top, or one sign."""
    size, kind = rng.uniform(20, 44), rng.random()
    word = pick(rng, ("JOKER", "JOKER", "JOKER", "Joker", "JOLLY"))
    if kind < 0.2:
        along = resized(written(word, font), size * rng.uniform(2.8, 4.5), size)
        return along if kind < 0.13 else np.rot90(along, -1).copy()
    signs = pick(rng, ("*", "@", "$", "J", "*J")) if kind < 0.35 else word
    width, gap = size * rng.uniform(0.6, 1), int(size * rng.uniform(0.08, 0.35))
    masks = (cv2.dilate(np.pad(written(sign, font), 2), np.ones((3, 4))) for sign in signs)
    return np.vstack([np.pad(resized(mask, width, size), ((0, gap), (0, 0))) for mask in masks])


@cache
def _font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 80)
