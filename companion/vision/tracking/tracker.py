"""Follows a table through a stream of frames."""

import math
from dataclasses import replace

from companion.game.table import LOOK_S, TableView
from companion.vision.looking.looker import Looker
from companion.vision.models.detections import Picture
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.recogniser import Recogniser
from companion.vision.tracking.table import Table

# A look that is waiting for its second gets the very next frame. Among busy hands one is always
# waiting, so it gets its way only this often.
_HURRIES_EVERY_S = 0.3
# When this many piles have been gathered into that many, the next deal may be of another deck.
_DEALT_PILES, _GATHERED_PILES = 10, 2


class Tracker:
    def __init__(self, recogniser: Recogniser, deck: KnownDeck | None = None) -> None:
        self._recogniser, self._deck = recogniser, deck or KnownDeck()
        self._looker: Looker | None = None
        self._table = Table()
        self._last: TableView | None = None
        self._was_dealt = False
        self._hurried_at = -math.inf

    def observe(self, frame: Picture, at: float) -> TableView:
        """Give it every frame, in order. A frame of a new size starts afresh."""
        size_wh, last = (frame.shape[1], frame.shape[0]), self._last
        if self._looker is None or last is None or last.size_wh != size_wh:
            self._looker, self._table = Looker(self._recogniser, self._deck, size_wh), Table()
        elif at - last.at < LOOK_S:
            if at - self._hurried_at < _HURRIES_EVERY_S or not self._looker.is_in_a_hurry:
                return replace(last, at=at)
            self._hurried_at = at
        view = self._last = self._table.see(self._looker.look(frame, at))
        if len(view.piles) >= _DEALT_PILES:
            self._was_dealt = True
        elif self._was_dealt and len(view.piles) <= _GATHERED_PILES:
            self._was_dealt = False
            self._deck.forget()
        return view
