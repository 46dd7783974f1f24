"""What a kitchen lamp and a cheap camera do to a picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.simulation.art.paint import Pixels, Rng, log_uniform, polygon, smooth_noise

_FIELD_WH = (64, 64)


@dataclass(frozen=True)
class Light:
    """Each pixel becomes pixel * gain + glare. Both are (64, 64, 3), stretched over the picture."""

    gain: NDArray[Any]
    glare: NDArray[Any]

    @classmethod
    def any(cls, rng: Rng, harshness: float = 1.0) -> "Light":
        """At harshness 1, anything from a dim warm lamp to hard shadows and glare."""
        field = np.exp(smooth_noise(rng, _FIELD_WH, (3, 3)) * rng.uniform(0, 0.22) * harshness)
        if rng.random() < 0.35:
            shadow = np.zeros(_FIELD_WH, np.uint8)
            polygon(shadow, rng.uniform(-30, 94, (4, 2)), (255,))
            soft = cv2.GaussianBlur(shadow, (0, 0), log_uniform(rng, 0.4, 5))
            field *= 1 - soft / 255 * rng.uniform(0.15, 0.6) * harshness
        warmth = rng.normal(0.04, 0.17) * harshness
        colour = np.exp([-warmth * 1.3, rng.normal(0, 0.035) * harshness - warmth * 0.3, 0])
        dimmest = 0.28 if rng.random() < 0.3 else 0.7
        exposure = log_uniform(rng, dimmest, 1.2) ** harshness / colour.max()
        glare = np.full(_FIELD_WH, rng.uniform(0, 25) * exposure * harshness)
        if rng.random() < 0.3:
            y, x = np.ogrid[:64, :64]
            (at_x, at_y), (wide, tall) = rng.uniform(0, 64, 2), rng.uniform(5, 26, 2)
            spot = np.exp(-(((x - at_x) / wide) ** 2) - ((y - at_y) / tall) ** 2)
            spot *= rng.uniform(0.2, 0.7) * harshness
            field, glare = field * (1 - spot), glare + spot * 255 * min(1, exposure * 1.2)
        gain = field[..., None] * colour * exposure
        return cls(gain.astype(np.float32), np.dstack([glare] * 3).astype(np.float32))

    def on(self, picture: Pixels) -> Pixels:
        size = picture.shape[1], picture.shape[0]
        gain = cv2.resize(cv2.convertScaleAbs(self.gain, alpha=128), size)
        glare = cv2.resize(cv2.convertScaleAbs(self.glare), size)
        return cv2.add(cv2.multiply(picture, gain, scale=1 / 128), glare)


@dataclass(frozen=True)
class Lens:
    blur_px: float = 0.6
    shake_px: tuple[float, float] = (0.0, 0.0)
    sharpen: float = 0.0
    noise: float = 2.5
    saturation: float = 1.0
    gamma: float = 1.0
    overexposure: float = 1.0
    jpeg_quality: int | None = 80

    @classmethod
    def any(cls, rng: Rng, index_px: float) -> "Lens":
        """Blur grows with the index, so that what is labelled can still be read."""
        shake = rng.normal(0, index_px * 0.05, 2) if rng.random() < 0.12 else (0, 0)
        return cls(
            blur_px=log_uniform(rng, 0.3, max(0.6, index_px * 0.045)),
            shake_px=(shake[0], shake[1]),
            sharpen=rng.uniform(0.3, 1.5) if rng.random() < 0.35 else 0,
            noise=log_uniform(rng, 0.7, 8),
            saturation=rng.uniform(0.5, 1.3),
            gamma=log_uniform(rng, 0.7, 1.5),
            overexposure=rng.uniform(1.1, 1.6) if rng.random() < 0.18 else 1,
            jpeg_quality=int(rng.integers(35, 96)),
        )

    def shoot(self, picture: Pixels, rng: Rng) -> Pixels:
        shot = cv2.GaussianBlur(picture, (0, 0), self.blur_px)
        if any(self.shake_px):
            streak = np.zeros((15, 15), np.float32)
            x, y = (round(min(7, max(-7, length / 2))) for length in self.shake_px)
            cv2.line(streak, (7 - x, 7 - y), (7 + x, 7 + y), (1,))
            shot = cv2.filter2D(shot, -1, streak / streak.sum())
        if (self.saturation, self.gamma, self.overexposure) != (1, 1, 1):
            grey = np.tile([0.114, 0.587, 0.299], (3, 1))
            shot = cv2.transform(shot, grey + (np.eye(3) - grey) * self.saturation)
            # Clipping after the blur is what thins the strokes on a burnt-out card.
            curve = np.linspace(0, self.overexposure, 256).clip(0, 1) ** self.gamma
            shot = cv2.LUT(shot, (curve * 255).astype(np.uint8))
        grain = np.frombuffer(rng.bytes(shot.size), np.uint8).reshape(shot.shape)
        strength = self.noise / grain[:8].std()
        shot = cv2.addWeighted(shot, 1, grain, strength, -127.5 * strength)
        if self.sharpen:
            soft = cv2.GaussianBlur(shot, (0, 0), 1.3)
            shot = cv2.addWeighted(shot, 1 + self.sharpen, soft, -self.sharpen, 0)
        if self.jpeg_quality is None:
            return shot
        _, packed = cv2.imencode(".jpg", shot, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
