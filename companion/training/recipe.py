"""The settings in datasets/recipe.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from companion.errors import InputError
from companion.resources import DATASETS
from companion.simulation.art.library import Art

_FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    learning_rate: float


@dataclass(frozen=True)
class TileSettings:
    """`subject_px` is the range of sizes of what the tiles teach: indices, or whole cards.

    `shots` is how many times each scene is photographed for the reader's crops.
    """

    count: int
    validation_count: int
    side_px: int
    subject_px: tuple[float, float]
    shots: int = 1

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "TileSettings":
        return replace(cls(**table), subject_px=tuple(table["subject_px"]))

    def only(self, count: int) -> "TileSettings":
        validation_count = min(self.validation_count, max(1, count // 10))
        return replace(self, count=count, validation_count=validation_count)


@dataclass(frozen=True)
class MaskSettings:
    """Each round draws so many new `scenes`. `card_px` is the range of their cards' lengths."""

    backbone: str
    rounds: int
    scenes: int
    side_px: int
    card_px: tuple[float, float]
    batch: int
    learning_rate: float
    room_share: float = 0.0

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "MaskSettings":
        return replace(cls(**table), card_px=tuple(table["card_px"]))


@dataclass(frozen=True)
class Recipe:
    held_out_decks: tuple[str, ...]
    fonts: tuple[str, ...]
    more_decks: dict[str, Any] = field(hash=False)
    tiles: TileSettings
    wide_tiles: TileSettings
    finder: Schedule
    backs: Schedule
    reader: Schedule
    mask: MaskSettings
    mask_in_rooms: MaskSettings

    @classmethod
    def load(cls, file: Path | None = None, *, continued: bool = False) -> "Recipe":
        """`continued` takes the settings for going on from trained models, where there are any."""
        file = file or DATASETS / "recipe.toml"
        try:
            toml = tomllib.loads(file.read_text("utf-8-sig"))
            for table, changes in toml.get("continued", {}).items() if continued else ():
                toml[table] |= changes
            return cls(
                tuple(toml["art"]["held_out_decks"]),
                tuple(toml["art"]["fonts"]),
                dict(toml["art"].get("more_decks", {})),
                TileSettings.parse(toml["tiles"]),
                TileSettings.parse(toml["wide_tiles"]),
                Schedule(**toml["finder"]),
                Schedule(**toml["backs"]),
                Schedule(**toml["reader"]),
                MaskSettings.parse(toml["mask"]),
                MaskSettings.parse(toml["mask"] | toml.get("mask_in_rooms", {})),
            )
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{file} is not a training recipe: {error}") from error

    def installed_fonts(self) -> list[Path]:
        found = {file.name: file for folder in _FONT_FOLDERS for file in folder.rglob("*.?tf")}
        return [found[name] for name in self.fonts if name in found]

    def art(self, folder: Path | None, *, held_out: bool = False) -> Art:
        fonts = self.installed_fonts()
        if folder is None:
            return Art(fonts=fonts)
        return Art.load(
            folder, self.held_out_decks, held_out=held_out, fonts=fonts, more_decks=self.more_decks
        )
