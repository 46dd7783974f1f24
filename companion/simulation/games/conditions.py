"""What a lamp, a wobbly table and a cheap webcam do to a game as time goes by."""

from dataclasses import dataclass
from math import cos, exp, inf, sin, tanh, tau

import cv2
import numpy as np

from companion.simulation.art.paint import Pixels, Rng, log_uniform
from companion.simulation.scenes.optics import Lens, Light

_HD_WIDTH_PX = 1280
# The most that a knock moves and turns the picture.
_BUMP_PX, _BUMP_DEG = 16, 1.5
# Flicker is applied strip by strip. With this many, no step between two is visible.
_STRIPS = 90
# Each frame takes its noise from another place in a sheet that is this much larger.
_GRAIN_ROOM_PX = 96


@dataclass(frozen=True)
class Conditions:
    """The defaults are a steady camera under a steady lamp. Pixels are those of a 720p picture."""

    exposure_swing: float = 0.0
    """How far the camera's own exposure jumps up and down, as a share of the brightness."""
    flicker: float = 0.0
    """The depth of the bands that a mains lamp rolls down the picture."""
    noise: float = 0.0
    """In grey levels. It replaces the setting's own noise where it is more."""
    shake_px: float = 0.0
    drift_px: float = 0.0
    """How far the camera creeps, at its quickest, in ten seconds."""
    bumped_s: float = inf
    """When somebody knocks the camera."""
    shutter_s: float = 1 / 120
    """Whatever moves is smeared over this long."""
    shadow: float = 0.2
    """The share of the light that a hand's shadow takes away."""
    lamp_slant: tuple[float, float] = (0.25, -0.15)
    """How far a shadow falls from a thing one card length above the table."""
    looming: float = 0.0
    """The share of the light taken by the soft shadows of players who lean over the table."""
    h264: bool = False
    """Whether the frames are compressed as a recording's are, or as a webcam's own JPEG."""
    seed: int = 0

    @classmethod
    def harsh(cls, rng: Rng) -> "Conditions":
        """Shadows and blur always, and each other trouble about every second time."""

        def maybe(low: float, high: float) -> float:
            return float(rng.uniform(low, high) * (rng.random() < 0.5))

        slant, bearing = rng.uniform(0.2, 1.0), rng.uniform(0, tau)
        return cls(
            exposure_swing=maybe(0.08, 0.25),
            flicker=maybe(0.02, 0.08),
            noise=maybe(4, 9),
            shake_px=maybe(0.4, 1.5),
            drift_px=maybe(1, 5),
            shutter_s=log_uniform(rng, 1 / 100, 1 / 25),
            shadow=rng.uniform(0.2, 0.5),
            lamp_slant=(slant * cos(bearing), slant * sin(bearing)),
            looming=maybe(0.2, 0.35),
            h264=rng.random() < 0.3,
            seed=int(rng.integers(2**31)),
        )

    def wave(self, number: int, t: float, period_s: float) -> float:
        """One of many smooth curves between -1 and 1 that never quite repeat."""
        phase, turns = self.seed % 1000 + number * 2.4, tau * t / period_s
        return 0.6 * sin(turns + phase) + 0.4 * sin(turns * 1.618 + phase * 3.1)


CALM = Conditions()


class Webcam:
    """Turns an evenly lit picture into the frame that a camera gives at some moment."""

    def __init__(
        self, size_wh: tuple[int, int], light: Light, lens: Lens, conditions: Conditions
    ) -> None:
        self._conditions = conditions
        self._size_wh = size_wh
        self._gain = cv2.resize(cv2.convertScaleAbs(light.gain, alpha=128), size_wh)
        self._glare = cv2.resize(cv2.convertScaleAbs(light.glare), size_wh)
        self._grain = _grain(size_wh, max(lens.noise, conditions.noise))

    def shoot(self, picture: Pixels, t: float) -> Pixels:
        """The picture is painted over."""
        self._expose(picture, t)
        frame = self._moved(cv2.add(picture, self._glare, dst=picture), t)
        width, height = self._size_wh
        x, y = np.random.default_rng(abs(round(t * 1000))).integers(_GRAIN_ROOM_PX, size=2)
        return cv2.addWeighted(frame, 1, self._grain[y : y + height, x : x + width], 1, -128, frame)

    def _expose(self, picture: Pixels, t: float) -> None:
        conditions = self._conditions
        # A camera holds its exposure for a second or two, and then jumps within a few frames.
        exposure = exp(conditions.exposure_swing * tanh(5 * conditions.wave(0, t, 6)))
        bands, rolls_hz = 2 + conditions.seed % 4, 0.4 + conditions.seed % 7 * 0.53
        edges = np.linspace(0, len(picture), _STRIPS + 1 if conditions.flicker else 2).astype(int)
        for top, bottom in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
            band = 1 + conditions.flicker * sin(tau * (bands * top / len(picture) + rolls_hz * t))
            strip = picture[top:bottom]
            cv2.multiply(strip, self._gain[top:bottom], strip, exposure * band / 128)

    def _moved(self, picture: Pixels, t: float) -> Pixels:
        conditions = self._conditions
        width, height = self._size_wh
        if t >= conditions.bumped_s:
            x, y, turn = (conditions.wave(n, 0, 1) for n in (5, 6, 7))
            matrix = cv2.getRotationMatrix2D((width / 2, height / 2), turn * _BUMP_DEG, 1)
            matrix[:, 2] += np.array([x, y]) * _BUMP_PX * width / _HD_WIDTH_PX
            picture = cv2.warpAffine(picture, matrix, (width, height), borderMode=1)
        if not (conditions.shake_px or conditions.drift_px):
            return picture
        shake = np.array([conditions.wave(n, t, 0.17) for n in (1, 2)]) * conditions.shake_px * 1.5
        creep = np.array([conditions.wave(n, t, 240) - conditions.wave(n, 0, 240) for n in (3, 4)])
        x, y = (shake + creep * conditions.drift_px * 3) * width / _HD_WIDTH_PX
        return _shifted(picture, x, y)


def _shifted(picture: Pixels, x: float, y: float) -> Pixels:
    """As warpAffine would, in a quarter of the time."""
    height, width = picture.shape[:2]
    room = int(max(abs(x), abs(y))) + 2
    (left, across), (top, down) = divmod(room - x, 1), divmod(room - y, 1)
    wide = cv2.copyMakeBorder(picture, room, room, room, room, cv2.BORDER_REPLICATE)
    wide = wide[int(top) :, int(left) :][: height + 1, : width + 1]
    tall = cv2.addWeighted(wide[:, :-1], 1 - across, wide[:, 1:], across, 0)
    return cv2.addWeighted(tall[:-1], 1 - down, tall[1:], down, 0, picture)


def _grain(size_wh: tuple[int, int], strength: float) -> Pixels:
    """Sensor noise round 128: mostly in brightness, and in clumps that survive averaging."""
    rng = np.random.default_rng(0)
    tile = 0.8 * rng.standard_normal((384, 512, 1)) + 0.6 * rng.standard_normal((384, 512, 3))
    clumps = cv2.GaussianBlur(tile.astype(np.float32), (0, 0), 0.55)
    sheet = cv2.convertScaleAbs(clumps, alpha=strength / clumps.std(), beta=128)
    width, height = (length + _GRAIN_ROOM_PX for length in size_wh)
    return np.tile(sheet, (height // 384 + 1, width // 512 + 1, 1))[:height, :width].copy()
