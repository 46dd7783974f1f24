"""Notices that an unread card has been taken from the table, and by which arms it may have been."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from companion.game.table import Lies, Taking
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.windows import corners_of, mapped
from companion.vision.reading.surfaces import blobs, grown
from companion.vision.tracking.arms import Arms
from companion.vision.tracking.stays import Stay

# In square card lengths: half of a card.
_LEAST_AREA = 0.35
# It was in a pile that lay there this lately, over this share of the place.
_LATELY_S, _SAME_PLACE = 1.0, 0.5
_CELL = corners_of((-0.5, -0.5, 0.5, 0.5))


def takings(look: Look, stays: Sequence[Stay], arms: Arms) -> Iterator[Taking]:
    """A far card that touches its neighbours may not be told from them until it is taken."""
    if look.left_at is None:
        return
    to_table, left = np.linalg.inv(look.from_table), look.left_at > NEVER
    for blob in (blob & left for blob in blobs(grown(left), least=12)):
        centres = np.argwhere(blob)[:, None, ::-1] + 0.5
        places, corners = (
            mapped(to_table, each).reshape(-1, 2).astype(np.float32)
            for each in (centres, centres + _CELL)
        )
        outline, at = cv2.convexHull(corners)[:, 0], float(np.median(look.left_at[blob]))
        lately = (s for s in stays if s.is_on_table or s.seen_at > at - _LATELY_S)
        there = [stay for stay in lately if stay.overlap(outline) >= _SAME_PLACE]
        # A far card covers only a few cells, so those will do if it is known to have gone.
        has_gone = any(s.lies is Lies.AWAY and s.seen_at - s.since > _LATELY_S for s in there)
        if not has_gone and cv2.contourArea(cv2.convexHull(places)) < _LEAST_AREA:
            continue
        unread = [s.id for s in there if s.laid and s.since <= at <= s.unread_at]
        x, y = look.sight.plane.to_picture(places.mean(axis=0)).tolist()
        if unread or (not there and look.show_table((x, y))[0]):
            yield Taking((x, y), at, tuple(unread), arms.reaching(blob, at))
