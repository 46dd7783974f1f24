"""Everything that scenes are made from: an art folder's pictures, beside what is drawn here."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from companion.errors import InputError
from companion.game.cards import DECK, Card, Rank, Suit
from companion.simulation.art.decks import (
    BlankCornerDeck,
    Deck,
    PrintedDeck,
    ReprintedDeck,
    random_style,
)
from companion.simulation.art.lettering import Lettering, font_lettering, pen_lettering
from companion.simulation.art.paint import Pixels, Rng, log_uniform, pick, resized, trimmed
from companion.simulation.art.patterns import bordered, draw_back, draw_joker, draw_surface
from companion.simulation.art.pips import Pips, draw_pips
from companion.simulation.art.stock import load_stock

_PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp"}
# One in this many backs, jokers, surfaces and clutter pictures is kept out of training.
_HELD_OUT_EVERY = 6
# New indices are what carries a model over to decks that it has never seen.
_REPRINTED_SHARE = 0.72


@dataclass(frozen=True)
class Art:
    """With no files at all, everything is drawn."""

    decks: Sequence[PrintedDeck] = ()
    backs: Sequence[Path] = ()
    jokers: Sequence[Path] = ()
    surfaces: Sequence[Path] = ()
    clutter: Sequence[Path] = ()
    fonts: Sequence[Path] = ()

    @classmethod
    def load(
        cls,
        folder: Path,
        held_out_decks: Collection[str],
        *,
        held_out: bool,
        fonts: Sequence[Path] = (),
    ) -> "Art":
        """The part of an art folder that is for training, or the part that is held out."""
        descriptions = sorted(folder.glob("decks/*/deck.json"))
        if not descriptions:
            raise InputError(f"{folder} is not an art folder: it has no decks/NAME/deck.json")

        def pictures(name: str) -> list[Path]:
            files = _pictures_in(folder / name)
            last = _HELD_OUT_EVERY - 1
            return [f for n, f in enumerate(files) if (n % _HELD_OUT_EVERY == last) == held_out]

        decks = [_deck(f) for f in descriptions if (f.parent.name in held_out_decks) == held_out]
        kinds = (pictures(name) for name in ("backs", "jokers", "surfaces", "clutter"))
        return cls(decks, *kinds, fonts=fonts)  # type: ignore[misc]

    def any_deck(self, rng: Rng) -> Deck:
        if self.decks and rng.random() > _REPRINTED_SHARE:
            return pick(rng, self.decks)
        base: Deck = BlankCornerDeck(int(rng.integers(3)))
        if self.decks and rng.random() < 0.92:
            base = pick(rng, self.decks)
        lettering = pick(rng, pick(rng, self._letterings))
        return ReprintedDeck(base, random_style(rng, lettering, pick(rng, pick(rng, self._pips))))

    def any_back(self, rng: Rng) -> Pixels:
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
        if not self.jokers or rng.random() < 0.3:
            return draw_joker(rng)
        joker = load_stock(pick(rng, self.jokers))
        if rng.random() < 0.4:
            joker = np.ascontiguousarray(joker[..., rng.permutation(3)])
        return draw_joker(rng, joker[60:-60, 55:-55]) if rng.random() < 0.45 else joker

    def any_surface(self, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
        if not self.surfaces or rng.random() < 0.25:
            return draw_surface(rng, size_wh)
        return spread(load_stock(pick(rng, self.surfaces)), rng, size_wh)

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
    def _pips(self) -> list[list[Pips]]:
        rng = np.random.default_rng(0)
        sources = [[draw_pips(rng) for _ in range(100)], [signs[1] for signs in self._lifted]]
        return [source for source in sources if source]

    @cached_property
    def _lifted(self) -> list[tuple[Lettering, Pips]]:
        return [signs for deck in self.decks if (signs := _lift_signs(deck))]


def spread(texture: Pixels, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    """A texture at any angle and scale, mirrored as often as it takes to fill a picture."""
    matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), log_uniform(rng, 0.45, 2.2))
    matrix[:, 2] = rng.uniform(0, 500, 2)
    return cv2.warpAffine(texture, matrix, size_wh, borderMode=cv2.BORDER_REFLECT)


def _pictures_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*") if file.suffix.lower() in _PICTURE_SUFFIXES)


def _deck(description: Path) -> PrintedDeck:
    files = {file.stem.upper(): file for file in _pictures_in(description.parent)}
    if missing := [str(card) for card in DECK if str(card) not in files]:
        raise InputError(f"{description.parent} has no picture for {', '.join(missing)}")
    try:
        facts = json.loads(description.read_bytes())
        left, top, right, bottom = map(float, facts["index_box"])
        faces = {card: files[str(card)] for card in DECK}
        return PrintedDeck(faces, (left, top, right, bottom), int(facts["indices"]))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{description} needs an index_box of four numbers, and indices"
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
        lettering[card.rank] = resized(figure, figure.shape[1] * 96 / figure.shape[0], 96)
        if card.rank is Rank.ACE:
            pips[card.suit] = sign
    return lettering, pips
