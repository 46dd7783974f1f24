"""The letters that decks print for the ace, jack, queen and king. A glyph is a rank as printed."""

from dataclasses import dataclass

from companion.game.cards import Rank

LETTERED_RANKS = (Rank.ACE, Rank.JACK, Rank.QUEEN, Rank.KING)

Letters = tuple[str, ...]
"""The glyphs of the ace, jack, queen and king."""


@dataclass(frozen=True)
class Alphabet:
    """`variants` are the ways that its makers letter a deck, the usual one first."""

    name: str
    variants: tuple[Letters, ...]

    @property
    def letters(self) -> str:
        return " ".join(self.variants[0])


def _alphabet(name: str, *variants: str) -> Alphabet:
    return Alphabet(name, tuple(tuple(variant.split()) for variant in variants))


# The commonest first. Cyrillic letters that look like Latin ones are the same glyphs, and so is
# a Danish ace's "Es" the same as "E".
ALPHABETS = (
    ENGLISH := _alphabet("English", "A J Q K", "1 J Q K"),
    _alphabet("French", "1 V D R", "A V D R"),
    _alphabet("German", "A B D K", "1 B D K"),
    _alphabet("Dutch", "A B V H", "1 B V H"),
    _alphabet("Scandinavian", "E Kn D K", "A Kn D K", "1 Kn D K", "E B D K"),
    _alphabet("Russian", "T B Д K", "A B Д K"),
)
ENGLISH_LETTERS = ENGLISH.variants[0]


def alphabet_named(name: str) -> Alphabet | None:
    return next((each for each in ALPHABETS if each.name.casefold() == name.casefold()), None)


def glyph_of(rank: Rank, letters: Letters) -> str:
    return letters[LETTERED_RANKS.index(rank)] if rank in LETTERED_RANKS else rank.value


GLYPHS = tuple(
    dict.fromkeys(
        glyph_of(rank, letters)
        for alphabet in ALPHABETS
        for letters in alphabet.variants
        for rank in Rank
    )
)
"""Every glyph of every alphabet, starting with the English thirteen."""
