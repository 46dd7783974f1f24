"""Settles a deck's letters from the prints seen in it, and names each index by them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from companion.game.alphabets import ALPHABETS, Alphabet, Letters, glyph_of
from companion.game.cards import DECK
from companion.game.piles import PILE_SIZE
from companion.vision.models.classes import PRINTS
from companion.vision.models.detections import Corner, Vector

# How likely a deck is, before any card is seen, to be in each of ALPHABETS; and to be lettered in
# one of its less usual ways. Only their order and rough size matter: four cards outweigh them.
_ALPHABET_SHARES = (0.55, 0.13, 0.12, 0.06, 0.06, 0.08)
_UNUSUAL = 0.05
# The reader's word counts this much for a glyph that the deck does not have. That makes a blurred
# 8 an 8 where there is no B, while a plain B stays unread there.
_FOREIGN = 0.05
# A fainter find may be a scrap of court art, and says nothing about the deck.
_WITNESS_SCORE = 0.4

# A deck in which a whole rank is this plainly unknown has strange letters. Any doubt about another
# of its indices then counts so many times as much, since a strange G looks much like a 6.
_PLAINLY_UNKNOWN = 0.95
_STRANGE = 20.0

_VARIANTS = [(alphabet, letters) for alphabet in ALPHABETS for letters in alphabet.variants]
_PRIORS = np.array(
    [
        share * (_UNUSUAL if number else 1)
        for alphabet, share in zip(ALPHABETS, _ALPHABET_SHARES, strict=True)
        for number in range(len(alphabet.variants))
    ]
)
# (variants, 52): where each card of DECK is in PRINTS. No two cards share a print.
_PRINT_OF_CARD = np.array(
    [
        [PRINTS.index(glyph_of(card.rank, letters) + card.suit.value) for card in DECK]
        for _, letters in _VARIANTS
    ]
)
# (variants, prints)
_FITS = np.array(
    [np.where(np.isin(range(len(PRINTS)), own), 1, _FOREIGN) for own in _PRINT_OF_CARD]
)


@dataclass(frozen=True, eq=False)
class DeckLetters:
    """`seen` has the best chance yet of each print. So a card counts once, however often read."""

    seen: Vector = field(default_factory=lambda: np.zeros(len(PRINTS)))
    chosen: Alphabet | None = None
    strange: bool = False

    def after(self, corners: list[Corner]) -> "DeckLetters":
        witnesses = [
            corner.prints
            for corner in corners
            if corner.prints is not None and corner.score > _WITNESS_SCORE
        ]
        seen = np.max([self.seen, *(prints[: len(PRINTS)] for prints in witnesses)], axis=0)
        unknown = sum(prints[len(PRINTS)] > _PLAINLY_UNKNOWN for prints in witnesses)
        return replace(self, seen=seen, strange=self.strange or bool(unknown >= PILE_SIZE))

    @property
    def alphabet(self) -> Alphabet:
        return _VARIANTS[self._likeliest][0]

    @property
    def letters(self) -> Letters:
        return _VARIANTS[self._likeliest][1]

    def named(self, corners: list[Corner]) -> list[Corner]:
        """With the odds of each card. A glyph that this deck lacks names no card."""
        read = {corner: corner.prints for corner in corners if corner.prints is not None}
        prints = np.reshape([*read.values()], (-1, len(self._weights)))
        weighed = prints * self._weights
        weighed /= (weighed.sum(axis=1) + (1 - prints.sum(axis=1)).clip(0))[:, None]
        odds = weighed[:, _PRINT_OF_CARD[self._likeliest]]
        nameless = (weighed.sum(axis=1) - odds.sum(axis=1)).tolist()
        named = {
            corner: replace(corner, odds=own.copy(), nameless=rest)
            for corner, own, rest in zip(read, odds, nameless, strict=True)
        }
        return [named.get(corner, corner) for corner in corners]

    @cached_property
    def _agreement(self) -> Vector:
        """(variants, prints): how well each way of lettering explains what was seen of each."""
        return np.asarray(1 - self.seen * (1 - _FITS))

    @cached_property
    def _belief(self) -> Vector:
        allowed = [self.chosen in (None, alphabet) for alphabet, _ in _VARIANTS]
        return np.asarray(_PRIORS * allowed * self._agreement.prod(axis=1))

    @cached_property
    def _likeliest(self) -> int:
        return int(self._belief.argmax())

    @cached_property
    def _weights(self) -> Vector:
        """For each print, how well it fits what the other prints say. The last is for unknown."""
        others = self._belief[:, None] / self._agreement
        fits = (others * _FITS).sum(axis=0) / others.sum(axis=0)
        return np.append(fits, _STRANGE if self.strange else 1.0)
