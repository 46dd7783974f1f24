"""The settings in datasets/recipe.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from companion.errors import InputError
from companion.resources import DATASETS
from companion.simulation.art.library import Art

MODEL_NAMES = ("finder", "reader", "pips", "backs", "mask")

_SHIPPED = DATASETS / "recipe.toml"
_FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))


@dataclass(frozen=True)
class Schedule:
    """Each example is learnt from about `epochs` times, while it is among the latest `kept`."""

    epochs: int
    batch: int
    learning_rate: float
    kept: int


@dataclass(frozen=True)
class TileSettings:
    """`subject_px` is the range of sizes of what the tiles teach: indices, or whole cards.

    `shots` is how many times each scene is photographed.
    """

    count: int
    validation_count: int
    side_px: int
    subject_px: tuple[float, float]
    shots: int = 1

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "TileSettings":
        return replace(cls(**table), subject_px=tuple(table["subject_px"]))

    def only(self, count: int | None) -> "TileSettings":
        if count is None:
            return self
        validation_count = min(self.validation_count, max(1, count // 10))
        return replace(self, count=count, validation_count=validation_count)


@dataclass(frozen=True)
class Recipe:
    held_out_decks: tuple[str, ...]
    fonts: tuple[str, ...]
    more_decks: dict[str, Any] = field(hash=False)
    tiles: dict[str, TileSettings] = field(hash=False)
    schedules: dict[str, Schedule] = field(hash=False)

    @classmethod
    def load(cls, file: Path | None = None, *, continued: bool = False) -> "Recipe":
        """What a file leaves out is as in the shipped recipe.

        `continued` takes the settings for going on from trained models.
        """
        file = file or _SHIPPED
        try:
            toml, own = (tomllib.loads(each.read_text("utf-8-sig")) for each in (_SHIPPED, file))
            for table, changes in own.items():
                toml[table] |= changes
            for table, changes in toml["continued"].items() if continued else ():
                toml[table] |= changes
            return cls(
                tuple(toml["art"]["held_out_decks"]),
                tuple(toml["art"]["fonts"]),
                dict(toml["art"]["more_decks"]),
                {name: TileSettings.parse(each) for name, each in toml.items() if "count" in each},
                {name: Schedule(**each) for name, each in toml.items() if "epochs" in each},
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
