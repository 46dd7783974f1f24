"""Index styles at random: the variety that carries a model over to decks that it has never seen."""

from dataclasses import replace

import cv2
import numpy as np

from companion.game.alphabets import ALPHABETS, ENGLISH_LETTERS, Letters, glyph_of
from companion.game.cards import Rank, Suit
from companion.simulation.art.decks import IndexStyle, Inks, SuitPlace
from companion.simulation.art.lettering import Lettering
from companion.simulation.art.paint import Colour, Pixels, Rng, pick, trimmed
from companion.simulation.art.pips import Pips

# For each of ALPHABETS. Those with glyphs that no other has need more.
_ALPHABET_SHARES = (0.24, 0.18, 0.07, 0.16, 0.2, 0.15)
_FOUR_COLOUR_SHARE = 0.14
_SIDE_BY_SIDE_SHARE = 0.11
_GREEN, _BLUE, _VIOLET = (55, 140, 30), (195, 95, 25), (200, 115, 115)
_ORANGE, _YELLOW, _GOLD = (15, 135, 238), (60, 195, 235), (30, 135, 190)


def any_letters(rng: Rng) -> Letters:
    variants = ALPHABETS[rng.choice(len(ALPHABETS), p=_ALPHABET_SHARES)].variants
    usual = variants[0] == ENGLISH_LETTERS or rng.random() < 0.75
    return variants[0] if usual else pick(rng, variants)


def any_inks(rng: Rng, *, for_black: bool) -> Inks:
    """Two colours or four. A black deck may print every suit in one metal."""
    red = int(rng.integers(10, 85)), int(rng.integers(5, 70)), int(rng.integers(150, 250))
    black = (int(rng.integers(0, 55)),) * 3
    if for_black:
        gold = _near(_GOLD, rng)
        pairs = ((black, red), (black, red), (black, gold), (gold, red), (gold, gold), (black,) * 2)
        black, red = pick(rng, pairs)
    elif rng.random() < _FOUR_COLOUR_SHARE:
        spades, clubs = pick(
            rng, (*[(black, _GREEN)] * 3, (_GREEN, black), (_VIOLET, _GREEN), (black, _BLUE))
        )
        diamonds = pick(rng, (_BLUE, _BLUE, _ORANGE, _YELLOW))
        return _near(spades, rng), red, _near(diamonds, rng), _near(clubs, rng)
    return tuple(red if suit.is_red else black for suit in Suit)


def any_style(
    rng: Rng, lettering: Lettering, letters: Letters, pips: Pips, inks: Inks
) -> IndexStyle:
    """Standard, large or jumbo; two or four corners; light or heavy; now and then fancy."""
    height = rng.uniform(0.27, 0.38) if rng.random() < 0.2 else rng.uniform(0.16, 0.255)
    rank_share, gap_share = rng.uniform(0.45, 0.66), rng.uniform(0.025, 0.13)
    weight = int(rng.choice([-4, -2, 0, 0, 0, 0, 3, 5, 7]))
    glyphs = [glyph_of(rank, letters) for rank in Rank]
    lettering = {glyph: _reweighted(lettering[glyph], weight) for glyph in glyphs}
    if rng.random() < 0.05:
        slant = rng.uniform(0.08, 0.22)
        lettering = {glyph: _slanted(mask, slant) for glyph, mask in lettering.items()}
    if rng.random() < 0.025:
        lettering = {glyph: _hollow(mask) for glyph, mask in lettering.items()}
    if rng.random() < 0.03:
        pips = {suit: _hollow(mask) for suit, mask in pips.items()}
    style = IndexStyle(
        lettering,
        pips,
        inks,
        letters,
        rank_height=height * rank_share,
        rank_stretch=rng.uniform(0.8, 1.25),
        gap=height * gap_share,
        pip_height=height * (1 - rank_share - gap_share),
        pip_stretch=rng.uniform(0.75, 1.15),
        top=rng.uniform(0.025, 0.06),
        width=height * rng.uniform(0.34, 0.58),
        left=rng.uniform(0.01, 0.04),
        indices=4 if rng.random() < 0.28 else 2,
        neighbour_height=rng.uniform(0.12, 0.22) if rng.random() < 0.3 else 0,
    )
    return side_by_side(style, rng) if rng.random() < _SIDE_BY_SIDE_SHARE else style


def side_by_side(style: IndexStyle, rng: Rng) -> IndexStyle:
    """The same type, with a large rank that stands beside its suit."""
    height = rng.uniform(0.11, 0.24)
    return replace(
        style,
        suit_place=SuitPlace.LEFT if rng.random() < 0.2 else SuitPlace.RIGHT,
        rank_height=height,
        width=height * rng.uniform(0.6, 0.95),
        gap=height * rng.uniform(0.03, 0.3),
        pip_height=min(0.14, height * rng.uniform(0.45, 0.95)),
        pip_drop=pick(rng, (0, 0.5, 1, rng.random())),
        indices=2,
    )


def _reweighted(mask: Pixels, change_px: int) -> Pixels:
    if change_px == 0:
        return mask
    nib = np.ones((abs(change_px) // 2 + 1, abs(change_px)), np.uint8)
    if change_px > 0:
        return cv2.dilate(np.pad(mask, change_px // 2), nib)
    thinner = cv2.erode(mask, nib)
    return thinner if thinner.sum() > 0.7 * mask.sum() else mask


def _slanted(mask: Pixels, slant: float) -> Pixels:
    height, width = mask.shape
    shear = np.array([(1, -slant, slant * height), (0, 1, 0)])
    return trimmed(cv2.warpAffine(mask, shear, (width + height, height)))


def _hollow(mask: Pixels) -> Pixels:
    return cv2.morphologyEx(np.pad(mask, 4), cv2.MORPH_GRADIENT, np.ones((8, 8), np.uint8))


def _near(colour: Colour, rng: Rng) -> Colour:
    blue, green, red = (int(value) for value in np.clip(colour + rng.normal(0, 14, 3), 0, 255))
    return blue, green, red
