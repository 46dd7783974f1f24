"""A user's own Ultralytics detector of the 52 cards, in place of the shipped reader."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from companion.errors import InputError
from companion.game.cards import DECK, Card, Rank, Suit
from companion.vision.models.backs import BackFinder, read_lengths
from companion.vision.models.detections import Corner, Detections, Paper, Vector, Zoom
from companion.vision.models.finder import Finder, Finds
from companion.vision.models.runtime import CORES, Network
from companion.vision.models.windows import Window

_RANK_WORDS = {
    **{rank.value.lower(): rank for rank in Rank},
    **{rank.name.lower(): rank for rank in Rank},
    "t": Rank.TEN,
    "1": Rank.ACE,
}
_SUIT_WORDS = {
    word: suit
    for suit, signs in zip(Suit, ("♠♤", "♥♡", "♦♢", "♣♧"), strict=True)
    for word in (suit.value.lower(), suit.name.lower(), suit.name.lower()[:-1], *signs)
}
_SPELLINGS = {
    spelling: Card(rank, suit)
    for rank_word, rank in _RANK_WORDS.items()
    for suit_word, suit in _SUIT_WORDS.items()
    for spelling in (rank_word + suit_word, f"{rank_word}of{suit_word}", suit_word + rank_word)
}
_MIN_SCORE = 0.25
_OVERLAP = 0.5
# A detector's score is not a chance. Boxes at this score count as read, and those under as unread.
_TRUSTED_SCORE = 0.5
_USUAL_INPUT_PX = 640
_PADDING = (114, 114, 114)


def card_named(name: str) -> Card | None:
    """The card that a data set means by `10c`, `AS`, `ace of spades` or `King_Hearts`."""
    return _SPELLINGS.get(re.sub(r"[\s_.-]", "", name.casefold()))


class OtherSpotter:
    """The detector names the cards. The shipped models add their angles, and the backs."""

    def __init__(self, file: Path, shipped: Path) -> None:
        self._finder = Finder(shipped / "finder.onnx")
        self._backs = BackFinder(shipped / "backs.onnx")
        self._network = Network(file, CORES)
        try:
            names = ast.literal_eval(self._network.metadata["names"])
            self._cards = [card_named(str(names[number])) for number in range(len(names))]
            trained_hw = ast.literal_eval(self._network.metadata.get("imgsz", "0"))
        except (KeyError, ValueError, SyntaxError, TypeError):
            raise InputError(f"{file} names no classes: export it with Ultralytics") from None
        task, known = self._network.metadata.get("task"), set(self._cards) - {None}
        if task != "detect" or len(known) != len(DECK):
            raise InputError(
                f"{file} is not a detector of the 52 cards: it is a {task} model,"
                f" and {len(known)} of its {len(names)} classes name a card"
            )
        self._input_hw = trained_hw or (_USUAL_INPUT_PX, _USUAL_INPUT_PX)
        try:
            self._detect(Window.on(np.zeros((32, 32, 3), np.uint8)))
        except Exception as error:  # The runtime's errors share no narrower base.
            raise InputError(f"{file} does not run: export it as float, with batch=1") from error

    def spot(self, window: Window, zoom: Zoom | None, papers: Sequence[Paper]) -> Detections:
        """The detector is shown the cards as they are, whatever their paper."""
        finds = self._finder.find(window, zoom)
        corners = []
        for *xyxy, score, number in self._detect(window):
            if card := self._cards[int(number)]:
                odds = np.zeros(len(DECK))
                odds[DECK.index(card)] = np.interp(score, (0, _TRUSTED_SCORE, 1), (0.4, 0.7, 1))
                top, bottom, centre = _keypoints(np.reshape(xyxy, (2, 2)), finds)
                corners.append(Corner(top, bottom, centre, float(score), odds))
        return replace(self._backs.find(window, zoom, read_lengths(corners)), corners=corners)

    def _detect(self, window: Window) -> Vector:
        """(n, 6): left, top, right, bottom, score and class."""
        height, width = self._input_hw
        scale = min(height / window.size_wh[1], width / window.size_wh[0])
        size = max(1, round(window.size_wh[0] * scale)), max(1, round(window.size_wh[1] * scale))
        padded = cv2.copyMakeBorder(
            window.scaled(size), 0, height - size[1], 0, width - size[0], 0, value=_PADDING
        )
        output = self._network(cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True))[0]
        if output.shape[1] != 6:
            centres, sizes, scores = output[:2].T, output[2:4].T, output[4:].T
            assert scores.shape[1] == len(self._cards)
            boxes = [centres - sizes / 2, centres + sizes / 2]
            output = np.column_stack([*boxes, scores.max(axis=1), scores.argmax(axis=1)])
        output = output[output[:, 4] > _MIN_SCORE]
        xywh = np.hstack([output[:, :2], output[:, 2:4] - output[:, :2]]).tolist()
        classes = output[:, 5].astype(int).tolist()
        kept = cv2.dnn.NMSBoxesBatched(xywh, output[:, 4].tolist(), classes, _MIN_SCORE, _OVERLAP)
        return np.asarray(output[list(kept)] / (scale, scale, scale, scale, 1, 1))


def _keypoints(box: Vector, finds: Finds) -> Vector:
    """The finder's index for a box, which may be around one corner or around a whole card."""
    centre, side = box.mean(axis=0), float(np.ptp(box, axis=0).max())
    if len(finds.keypoints):
        as_corner = side < 2.2 * finds.heights[:, None]
        targets = np.where(as_corner, finds.keypoints[:, :2].mean(axis=1), finds.keypoints[:, 2])
        distances = np.hypot(*(targets - centre).T)
        if distances.min() < 0.35 * side:
            return np.asarray(finds.keypoints[distances.argmin()])
    return np.asarray(centre + np.array([(0, -0.3), (0, 0.3), (0, 0)]) * side)
