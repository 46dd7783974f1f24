"""Drawn card backs and table tops."""

import cv2
import numpy as np

from companion.simulation.art.bodies import FACE_WH
from companion.simulation.art.decks import blank_card
from companion.simulation.art.lettering import written
from companion.simulation.art.paint import (
    WHITE,
    Colour,
    Pixels,
    Rng,
    any_colour,
    ellipse_points,
    filled,
    pick,
    polygon,
    resized,
    smooth_noise,
    stamp,
)

_LINEN: Colour = (205, 212, 216)
_BACK_INKS: tuple[Colour, ...] = (
    (45, 35, 190),
    (60, 50, 215),
    (140, 60, 25),
    (170, 100, 40),
    (50, 110, 25),
    (30, 28, 28),
)
_PLAID_SHARE = 0.25
_TABLE_COLOURS: tuple[Colour, ...] = (
    (60, 105, 160),
    (110, 160, 205),
    (35, 55, 95),
    (60, 110, 35),
    (225, 230, 232),
    (190, 195, 198),
    (35, 33, 32),
    (110, 65, 40),
)


def draw_back(rng: Rng) -> Pixels:
    """A plaid, or a fine pattern in one ink, often with medallions, usually in a white border."""
    if rng.random() < _PLAID_SHARE:
        plaid = _plaid(rng)
        return bordered(plaid, rng) if rng.random() < 0.4 else plaid
    width, height = FACE_WH
    ink = pick(rng, _BACK_INKS) if rng.random() < 0.75 else any_colour(rng, 0, 210)
    line = WHITE if rng.random() < 0.8 else any_colour(rng, 120)
    side = int(rng.integers(10, 46))
    motif = filled((side, side), ink)
    for _ in range(int(rng.integers(1, 5))):
        x, y, other_x, other_y = (int(value) for value in rng.integers(0, side, 4))
        if rng.random() < 0.5:
            cv2.circle(motif, (x, y), other_x // 2 + 2, line, int(rng.integers(1, 3)), cv2.LINE_AA)
        else:
            cv2.line(motif, (0, y), (side, other_y), line, int(rng.integers(1, 4)), cv2.LINE_AA)
    motif = np.hstack([motif, motif[:, ::-1]])
    motif = np.vstack([motif, motif[::-1]])
    back = np.tile(motif, (height // side, width // side, 1))[:height, :width].copy()
    for y in pick(rng, ((), (252,), (252,), (150, 354))):
        for ring, radius in enumerate(np.sort(rng.uniform(8, 85, 6))[::-1]):
            polygon(back, ellipse_points(180, y, radius, radius), ink if ring % 2 else line)
    if rng.random() < 0.15:
        back = draw_emblem(filled(FACE_WH, any_colour(rng, 20, 205)), rng, spread_px=80)
    if rng.random() < 0.3:
        word = written(pick(rng, ("CASINO", "Royal", "CLUB 52", "Poker", "No. 98")))
        stamp(back, resized(word, 220, 50), 180, 225, line)
    return bordered(back, rng, ink) if rng.random() < 0.85 else back


def draw_bold_back(rng: Rng) -> Pixels:
    """A few large shapes on a plain ground, often the same whichever way up it is."""
    ground = WHITE if rng.random() < 0.35 else any_colour(rng)
    back = draw_emblem(filled(FACE_WH, ground), rng, spread_px=rng.uniform(10, 110))
    if rng.random() < 0.5:
        half = len(back) // 2
        back[-half:] = back[:half][::-1, ::-1]
    return bordered(back, rng, pick(rng, _BACK_INKS)) if rng.random() < 0.6 else back


def draw_dark_back(rng: Rng) -> Pixels:
    """Faint or metallic print on black, right up to the card's edge."""
    width, height = FACE_WH
    paper = np.array(any_colour(rng, 0, 14)) + rng.uniform(8, 45)
    ink = np.array(pick(rng, ((70, 170, 215), (205, 200, 200), any_colour(rng, 60))))
    pattern = cv2.cvtColor(draw_back(rng)[34:-34, 34:-34], cv2.COLOR_BGR2GRAY)
    pattern = cv2.normalize(pattern, pattern, 0, 255, cv2.NORM_MINMAX)
    rim = pick(rng, (0, 0, 14, 26))
    print_ = np.pad(resized(pattern, width - 2 * rim, height - 2 * rim), rim)
    if rim and rng.random() < 0.6:
        cv2.rectangle(print_, (rim, rim), (width - rim, height - rim), (255,), 4)
    strength = print_[..., None] / 255 * rng.uniform(0.2, 1)
    return np.asarray(paper + (ink - paper) * strength, np.uint8)


def _plaid(rng: Rng) -> Pixels:
    """Crossing bands of thin inks on white, usually on the slant: a pale back with no motif."""
    period = int(rng.integers(14, 130))
    bands = np.ones((period, 3))
    for _ in range(int(rng.integers(2, 7))):
        ink = np.array(pick(rng, _BACK_INKS) if rng.random() < 0.7 else any_colour(rng)) / 255
        threads = rng.integers(period) + np.arange(rng.integers(2, period // 3))
        bands[threads % period] *= 1 - (1 - ink) * rng.uniform(0.15, 0.75)
    y, x = np.ogrid[: FACE_WH[1], : FACE_WH[0]]
    slant = np.rint(y * rng.uniform(0.5, 1)).astype(int)
    warp, weft = (x + slant, x - slant) if rng.random() < 0.8 else (x, y)
    return np.asarray(bands[warp % period] * bands[weft % period] * 250, np.uint8)


def draw_emblem(picture: Pixels, rng: Rng, spread_px: float) -> Pixels:
    """A few bold shapes around the middle: a face, a hat, a crest or a maker's mark."""
    for _ in range(int(rng.integers(2, 9))):
        x, y = np.divide(FACE_WH, 2) + rng.normal(0, spread_px, 2) * (0.6, 1.3)
        shape = ellipse_points(0, 0, *rng.uniform(20, 85, 2))
        if rng.random() < 0.5:
            shape[1::2] *= rng.uniform(0.4, 0.8)
            shape = shape[:: pick(rng, (1, 3, 5, 11))]
        polygon(picture, shape + np.array([x, y]), any_colour(rng))
    return picture


def bordered(picture: Pixels, rng: Rng, ink: Colour | None = None) -> Pixels:
    """The picture as a card back with a white rim."""
    width, height = FACE_WH
    rim = int(rng.integers(10, 32))
    back = blank_card()
    back[rim:-rim, rim:-rim] = resized(picture, width - 2 * rim, height - 2 * rim)
    if ink:
        cv2.rectangle(back, (rim, rim), (width - rim, height - rim), ink, int(rng.integers(2, 9)))
    return back


def draw_sleeve(rng: Rng) -> Pixels:
    """Plain and a little shiny."""
    colour = any_colour(rng) if rng.random() < 0.6 else (int(rng.integers(10, 200)),) * 3
    sheen = smooth_noise(rng, (92, 128), (2, 3)).clip(0) * rng.uniform(0, 40)
    return np.asarray(cv2.convertScaleAbs(filled((92, 128), colour) + sheen[..., None]))


def draw_surface(rng: Rng, size_wh: tuple[int, int], colour: Colour | None = None) -> Pixels:
    """Wood, felt or a plain top; without a colour, now and then a checked or spotted cloth."""
    width, height = size_wh
    base = np.array(colour or pick(rng, _TABLE_COLOURS)) * rng.uniform(0.93, 1.07, 3)
    grain = smooth_noise(rng, size_wh, (width // 300 + 2, height // 5 + 2)) * rng.uniform(0, 0.06)
    grain += smooth_noise(rng, size_wh, (width // 3, height // 3)) * rng.uniform(0, 0.03)
    surface = ((1 + grain)[..., None] * base.astype(np.float32)).clip(0, 255).astype(np.uint8)
    if colour is None and rng.random() < 0.25:
        period, dye = int(rng.integers(14, 110)), any_colour(rng)
        y, x = np.ogrid[:height, :width]
        if rng.random() < 0.7:
            dyed = (x % period < period / 2) * 0.4 + (y % period < period / 2) * 0.4
        else:
            dyed = np.hypot(x % period - period / 2, y % period - period / 2) < period / 4
        surface = (surface + (np.array(dye) - surface) * dyed[..., None]).astype(np.uint8)
    return np.asarray(surface)


def draw_cloth(rng: Rng, size_wh: tuple[int, int], period_px: float) -> Pixels:
    """Gingham, stripes, flowers or patchwork, in white and two dyes."""
    width, height = size_wh
    ground, *dyes = [(_LINEN, any_colour(rng), any_colour(rng))[n] for n in rng.permutation(3)]
    cloth = draw_surface(rng, size_wh, ground)
    period = max(4, round(period_px))
    kind = pick(rng, ("gingham", "stripes", "flowers", "patchwork"))
    if kind in ("gingham", "stripes"):
        for axis in (0, 1) if kind == "gingham" else (int(rng.integers(2)),):
            dyed = cloth.copy()
            dyed.swapaxes(0, axis)[np.arange(cloth.shape[axis]) % period < period / 2] = dyes[0]
            cloth = cv2.addWeighted(cloth, 0.45, dyed, 0.55, 0)
        return cloth
    for y in range(0, height + period, period):
        for x in range(y // period % 2 * period // 2, width + period, period):
            if kind == "patchwork":
                cv2.rectangle(cloth, (x, y, period * 2 // 3, period * 9 // 10), pick(rng, dyes), -1)
                continue
            petals = ellipse_points(x, y, period / 5, period / 5)[int(rng.integers(6)) :: 6]
            for (at_x, at_y), dye in (*((petal, dyes[0]) for petal in petals), ((x, y), dyes[1])):
                polygon(cloth, ellipse_points(at_x, at_y, period / 8, period / 8), dye)
    return cloth
