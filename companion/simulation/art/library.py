"""Everything that scenes are made from: an art folder's pictures, beside what is drawn here."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from companion.errors import InputError
from companion.game.alphabets import ENGLISH_LETTERS, LETTERED_RANKS, Letters, glyph_of
from companion.game.cards import DECK, Card, Rank, Suit
from companion.simulation.art.decks import (
    BlackDeck,
    BlankCornerDeck,
    Deck,
    PrintedDeck,
    ReprintedDeck,
)
from companion.simulation.art.jokers import draw_joker, engraved
from companion.simulation.art.lettering import (
    Lettering,
    font_lettering,
    pen_lettering,
    strange_glyph,
)
from companion.simulation.art.paint import (
    Pixels,
    Rng,
    any_colour,
    log_uniform,
    pick,
    resized,
    trimmed,
)
from companion.simulation.art.patterns import (
    bordered,
    draw_back,
    draw_dark_back,
    draw_surface,
)
from companion.simulation.art.pips import Pips, draw_pips, plump_club, strange_pips
from companion.simulation.art.stock import load_stock
from companion.simulation.art.styles import any_inks, any_letters, any_style

_PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp"}
_PICTURE_FOLDERS = ("backs", "jokers", "surfaces", "clutter", "hands")
# One in this many pictures in each of those folders is kept out of training.
_HELD_OUT_EVERY = 6
# New indices are what carries a model over to decks that it has never seen.
_REPRINTED_SHARE = 0.8
_BLACK_SHARE = 0.09
_PLUMP_CLUB_SHARE = 0.35
_STRANGE_LETTERS_SHARE = 0.12
_STRANGE_SUITS_SHARE = 0.015

STRANGE_SUITS: Letters = ("*",) * 4
"""The letters of a deck whose suit signs are not the French four."""


@dataclass(frozen=True)
class Art:
    """With no files at all, everything is drawn.

    `more_decks` are in other alphabets, colours and styles. `objects` and `hands` are cut-outs.
    Every object is held out, since a folder of them may show one thing from several sides.
    """

    decks: Sequence[PrintedDeck] = ()
    more_decks: Sequence[PrintedDeck] = ()
    backs: Sequence[Path] = ()
    jokers: Sequence[Path] = ()
    surfaces: Sequence[Path] = ()
    clutter: Sequence[Path] = ()
    objects: Sequence[Path] = ()
    hands: Sequence[Path] = ()
    fonts: Sequence[Path] = ()

    @classmethod
    def load(
        cls,
        folder: Path,
        held_out_decks: Collection[str],
        *,
        held_out: bool,
        fonts: Sequence[Path] = (),
        more_decks: Mapping[str, Any] | None = None,
    ) -> "Art":
        """The part of an art folder that is for training, or the part that is held out.

        `more_decks` has, for folders under more-decks/, what a deck.json would say.
        """
        descriptions = sorted(folder.glob("decks/*/deck.json"))
        if not descriptions:
            raise InputError(f"{folder} is not an art folder: it has no decks/NAME/deck.json")

        def pictures(name: str) -> list[Path]:
            files = _pictures_in(folder / name)
            last = _HELD_OUT_EVERY - 1
            return [f for n, f in enumerate(files) if (n % _HELD_OUT_EVERY == last) == held_out]

        def wanted(deck: Path) -> bool:
            return deck.is_dir() and (deck.name in held_out_decks) == held_out

        more = {folder / "more-decks" / name: facts for name, facts in (more_decks or {}).items()}
        return cls(
            [_deck(file.parent) for file in descriptions if wanted(file.parent)],
            [_deck(deck, facts) for deck, facts in more.items() if wanted(deck)],
            objects=_pictures_in(folder / "objects") if held_out else (),
            fonts=fonts,
            **{name: pictures(name) for name in _PICTURE_FOLDERS},
        )

    def any_deck(self, rng: Rng) -> Deck:
        black = rng.random() < _BLACK_SHARE
        if self._light_decks and rng.random() > _REPRINTED_SHARE:
            deck: Deck = pick(rng, self._light_decks)
        else:
            deck = self._reprinted(rng, black)
        if not black:
            return deck
        grey = int(rng.integers(4, 50))
        return BlackDeck(deck, any_colour(rng, grey, grey + 10), rng.uniform(170, 255))

    def any_back(self, rng: Rng) -> Pixels:
        if rng.random() < _BLACK_SHARE:
            return draw_dark_back(rng)
        if not self.backs or rng.random() < 0.35:
            return draw_back(rng)
        if self.clutter and rng.random() < 0.15:
            picture = spread(load_stock(pick(rng, self.clutter)), rng, (180, 252))
            return bordered(picture, rng) if rng.random() < 0.7 else picture
        back = load_stock(pick(rng, self.backs))
        if rng.random() < 0.3:
            back = np.ascontiguousarray(back[..., rng.permutation(3)])
        return bordered(back, rng) if rng.random() < 0.3 else back

    def any_joker(self, rng: Rng) -> Pixels:
        if self.clutter and rng.random() < 0.25:
            return draw_joker(rng, engraved(load_stock(pick(rng, self.clutter)), rng), self.fonts)
        if not self.jokers or rng.random() < 0.2:
            return draw_joker(rng, None, self.fonts)
        joker = load_stock(pick(rng, self.jokers))
        if rng.random() < 0.4:
            joker = np.ascontiguousarray(joker[..., rng.permutation(3)])
        return draw_joker(rng, joker[60:-60, 55:-55], self.fonts) if rng.random() < 0.6 else joker

    def any_surface(self, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
        if not self.surfaces or rng.random() < 0.25:
            return draw_surface(rng, size_wh)
        return spread(load_stock(pick(rng, self.surfaces)), rng, size_wh)

    def _reprinted(self, rng: Rng, for_black: bool) -> Deck:
        base: Deck = BlankCornerDeck(int(rng.integers(3)))
        if self._light_decks and rng.random() < 0.92:
            base = pick(rng, self._light_decks)
        # The pen has every glyph. A font may lack some, and a printed deck has only its own.
        lettering = pick(rng, self._letterings[0]) | pick(rng, pick(rng, self._letterings))
        letters, pips = any_letters(rng), pick(rng, pick(rng, self._pips))
        if rng.random() < _PLUMP_CLUB_SHARE:
            pips = pips | {Suit.CLUBS: plump_club(rng)}
        if rng.random() < _STRANGE_LETTERS_SHARE:
            letters = tuple(f"?{rank.value}" for rank in LETTERED_RANKS)
            lettering |= {glyph: pick(rng, self._strange_glyphs) for glyph in letters}
        elif rng.random() < _STRANGE_SUITS_SHARE:
            lettering[STRANGE_SUITS[0]] = lettering[pick(rng, letters)]
            letters, pips = STRANGE_SUITS, strange_pips(rng)
        inks = any_inks(rng, for_black=for_black)
        return ReprintedDeck(base, any_style(rng, lettering, letters, pips, inks))

    @cached_property
    def _light_decks(self) -> list[PrintedDeck]:
        return [deck for deck in (*self.decks, *self.more_decks) if not deck.black]

    @cached_property
    def _letterings(self) -> list[list[Lettering]]:
        rng = np.random.default_rng(0)
        sources = [
            [pen_lettering(rng) for _ in range(150)],
            [font_lettering(font, rng) for font in self.fonts for _ in range(4)],
            [signs[0] for signs in self._lifted],
        ]
        return [source for source in (*sources, sources[1]) if source]

    @cached_property
    def _strange_glyphs(self) -> list[Pixels]:
        rng = np.random.default_rng(0)
        return [strange_glyph(self.fonts, rng) for _ in range(40 * (1 + len(self.fonts)))]

    @cached_property
    def _pips(self) -> list[list[Pips]]:
        rng = np.random.default_rng(0)
        sources = [[draw_pips(rng) for _ in range(100)], [signs[1] for signs in self._lifted]]
        return [source for source in sources if source]

    @cached_property
    def _lifted(self) -> list[tuple[Lettering, Pips]]:
        return [signs for deck in self._light_decks if (signs := _lift_signs(deck))]


def spread(texture: Pixels, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    """A texture at any angle and scale, mirrored as often as it takes to fill a picture."""
    matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), log_uniform(rng, 0.45, 2.2))
    matrix[:, 2] = rng.uniform(0, 500, 2)
    return cv2.warpAffine(texture, matrix, size_wh, borderMode=cv2.BORDER_REFLECT)


def _pictures_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*") if file.suffix.lower() in _PICTURE_SUFFIXES)


def _deck(folder: Path, facts: Mapping[str, Any] | None = None) -> PrintedDeck:
    """Without `facts`, they are in the folder's deck.json."""
    files = {file.stem.upper(): file for file in _pictures_in(folder)}
    if missing := [str(card) for card in DECK if str(card) not in files]:
        raise InputError(f"{folder} has no picture for {', '.join(missing)}")
    try:
        facts = facts or json.loads((folder / "deck.json").read_bytes())
        left, top, right, bottom = map(float, facts["index_box"])
        ace, jack, queen, king = facts.get("letters", " ".join(ENGLISH_LETTERS)).split()
        return PrintedDeck(
            {card: files[str(card)] for card in DECK},
            (left, top, right, bottom),
            int(facts["indices"]),
            (ace, jack, queen, king),
            bool(facts.get("black")),
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} needs an index_box of four numbers, and indices, and four letters if any"
        ) from error


def _lift_signs(deck: PrintedDeck) -> tuple[Lettering, Pips] | None:
    """A printed deck's own figures and signs, where each stands clear in its index."""
    lettering, pips = {}, {}
    for card in (*(Card(rank, Suit.SPADES) for rank in Rank), *(Card(Rank.ACE, s) for s in Suit)):
        picture = load_stock(deck.files[card])
        height, width = picture.shape[:2]
        box = np.add(deck.index_box, (-0.01, -0.01, 0.005, 0.01)).clip(0, 1)
        left, top, right, bottom = (box * (width, height, width, height)).astype(int)
        dark = 255 - picture[top:bottom, left:right].min(axis=2).astype(np.float32)
        ink = trimmed((dark / dark.max() * 340 - 60).clip(0, 255).astype(np.uint8))
        rows = ink.max(axis=1)
        blank = np.flatnonzero(rows[len(rows) // 3 :] < 60) + len(rows) // 3
        if not len(blank):
            return None
        figure, sign = trimmed(ink[: blank[0]]), trimmed(ink[blank[0] :])
        lettering[glyph_of(card.rank, deck.letters)] = resized(
            figure, figure.shape[1] * 96 / figure.shape[0], 96
        )
        if card.rank is Rank.ACE:
            pips[card.suit] = sign
    return lettering, pips
