"""Draws the back of a hand: bones of known thickness, under skin that is lit from one side."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from companion.simulation.art.paint import Points

Joint = tuple[complex, float]
"""Its place from the middle of the palm, with the fingers up, and its radius. In card lengths."""

# From the little finger to the first: the knuckle, the finger's length and its radius there.
_FINGERS = (
    (-0.32 - 0.24j, 0.68, 0.104),
    (-0.115 - 0.32j, 0.83, 0.114),
    (0.105 - 0.35j, 0.89, 0.118),
    (0.32 - 0.31j, 0.81, 0.118),
)
# The joints of a finger: how far along it each lies, and how thick it is beside the knuckle.
_ALONG, _TAPER = (0, 0.45, 0.76, 1), (1.1, 0.98, 0.86, 0.76)
_THUMB = (0.2 + 0.34j, 0.22), (0.48 + 0.1j, 0.15), (0.6 - 0.13j, 0.12), (0.73 - 0.33j, 0.095)
_WRIST = (0.1j, 0.24), (0.5j, 0.29), (0.95j, 0.3)
# Flesh fills the gaps between bones to about this depth.
_FLESH = 0.022
_TO_THE_LAMP = np.array([-0.42, -0.38, 0.82])
# Blood shows where skin is thin or in shade, and a nail is paler. Both multiply blue, green, red.
_FLUSH, _NAIL = np.array([0.84, 0.85, 1.0]), np.array([1.16, 1.07, 1.08])


def draw_hand(splay: float, places: Points) -> Points:
    """For pixels at these complex places: what multiplies the skin's colour, and then alpha."""
    digits = [*_fingers(splay), _THUMB]
    palm = [((knuckle.real * 0.55 + 0.32j, 0.21), (knuckle, 0.14)) for knuckle, _, _ in _FINGERS]
    bones = [*palm, *(bone for joints in (*digits, _WRIST) for bone in pairwise(joints))]
    squares = np.array([_squared_height(places, *bone) for bone in bones])
    swollen = np.logaddexp.reduce(squares / (_FLESH / 14), axis=0) * _FLESH / 14
    pixel = float(abs(places[0, 1] - places[0, 0]))
    heights = cv2.GaussianBlur(np.sqrt(swollen.clip(0)), (0, 0), 0.014 / pixel)
    is_back = ((places.imag + 0.38) / 0.45).clip(0, 0.9)
    heights += is_back * (cv2.GaussianBlur(heights, (0, 0), 0.1 / pixel) - heights)
    colours = np.ones((*places.shape, 3))
    for *joints, (last, _), (tip, radius) in digits:
        local = (places - tip) / (tip - last) * abs(tip - last) / radius
        nail = _spot(local + 0.12, 0.82, 0.62, sharpness=8)
        colours *= _NAIL ** nail[..., None]
        heights += 0.006 * nail
        for joint in (joints[-1][0], last):
            round_it = local - (joint - tip) / (tip - last) * abs(tip - last) / radius
            wrinkled = _spot(round_it, 0.6, 0.85)
            colours *= _FLUSH ** (0.45 * wrinkled[..., None])
            heights += wrinkled * (0.008 + 0.0016 * np.cos(round_it.real * 15))
    for knuckle, _, _ in _FINGERS:
        heights += 0.02 * _spot(places - knuckle, 0.08, 0.1)
    alpha = (swollen / pixel * 5 + 0.5).clip(0, 1) * 255
    return np.dstack([_lit(colours, heights / pixel), alpha])


def _fingers(splay: float) -> Iterator[tuple[Joint, ...]]:
    for n, (knuckle, length, radius) in enumerate(_FINGERS):
        reach = complex((n - 1.5) * (splay - 0.01), -length)
        # Fingers curve a little towards the middle one.
        yield tuple(
            (knuckle + reach * along + (n - 1.8) * 0.05 * along * (1 - along), radius * taper)
            for along, taper in zip(_ALONG, _TAPER, strict=True)
        )


def _squared_height(places: Points, start: Joint, end: Joint) -> Points:
    """Of a tapering rod with round ends. It is negative outside."""
    along = ((places - start[0]) / (end[0] - start[0])).real.clip(0, 1)
    centres, radii = (a + (b - a) * along for a, b in zip(start, end, strict=True))
    return np.asarray(radii**2 - np.abs(places - centres) ** 2)


def _spot(places: Points, across: float, down: float, sharpness: int = 1) -> Points:
    """One at the origin, fading to nothing beyond an ellipse with these radii."""
    reach = (places.real / across) ** 2 + (places.imag / down) ** 2
    return np.asarray(np.exp(-(reach.clip(0, 9) ** sharpness)))


def _lit(colours: Points, heights_px: Points) -> Points:
    down, across = np.gradient(heights_px)
    normals = np.dstack([-across, -down, np.ones_like(down)])
    light = (normals @ _TO_THE_LAMP / np.linalg.norm(normals, axis=2)).clip(0)[..., None]
    return np.asarray(colours * (0.55 + 0.5 * light) * _FLUSH ** (1 - light))
