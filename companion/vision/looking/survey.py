"""Fits the plane to the indices of many looks, since a low camera reads few in any one."""

import math
from dataclasses import replace

import numpy as np

from companion.vision.looking.look import Look
from companion.vision.models.detections import Corner
from companion.vision.reading.plane_fitting import SURE_CHANCE, fit_plane
from companion.vision.reading.sight import Sight, carried_corners

# One index is kept for each square of this side, in card lengths, and only the latest so many.
_APART, _KEPT = 0.2, 60
_FIT_EVERY_S = 2.0
# A fit that changes no card's size by more than this factor is not worth moving every pile for.
_SAME_PLANE = 1.08


class Survey:
    def __init__(self) -> None:
        self._corners: dict[tuple[int, ...], Corner] = {}
        self._fitted_at = -math.inf

    def add(self, look: Look) -> None:
        """Cards beside a hand are left out, for they may be held."""
        kept = [] if look.is_cut else list(self._corners.values())
        if look.refit is not None:
            kept = carried_corners(kept, look.refit)
        sure = [corner for corner in look.found.corners if corner.confidence > SURE_CHANCE]
        by_a_hand = look.are_by_a_hand([corner.card_centre for corner in sure])
        kept += [corner for corner, is_near in zip(sure, by_a_hand, strict=True) if not is_near]
        latest = {tuple(round(n / _APART) for n in c.middle.tolist()): c for c in kept}
        self._corners = dict(list(latest.items())[-_KEPT:])

    def bettered(self, sight: Sight, at: float) -> Sight:
        """The same sight, unless more indices are known than it rests on."""
        if len(self._corners) < sight.support or at - self._fitted_at < _FIT_EVERY_S:
            return sight
        self._fitted_at, plane = at, sight.plane
        corners = carried_corners(list(self._corners.values()), plane.inverse)
        fitted = fit_plane(corners, [], plane.size_wh, plane.to_picture((0, 0)))
        if fitted is None:
            return sight
        places = [corner.middle for corner in corners]
        ratios = (fitted.plane.card_px(places) + 1) / (plane.card_px(places) + 1)
        if np.abs(np.log(ratios)).max() < math.log(_SAME_PLANE):
            return replace(sight, support=fitted.support)
        return replace(fitted, mirrored=sight.mirrored)
