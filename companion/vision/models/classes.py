"""What the reader can say of an index."""

from companion.game.alphabets import GLYPHS
from companion.game.cards import Suit

# In a mirror these look like themselves, near enough. The rest are of the class MIRRORED.
SYMMETRIC_GLYPHS = ("A", "8", "Q", "1", "V", "H", "T", "Д")

PRINTS = tuple(glyph + suit.value for glyph in GLYPHS for suit in Suit)
"""Each glyph above each suit. The first 52 are an English deck, in the order of DECK."""

READER_CLASSES = (*PRINTS, "unknown", "not-an-index", "mirrored")
UNKNOWN, NOT_AN_INDEX, MIRRORED = range(len(PRINTS), len(READER_CLASSES))
"""UNKNOWN is an index whose glyph or suit is none of those."""
