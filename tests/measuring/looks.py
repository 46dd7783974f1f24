"""Harsh simulated games, kept as what the models saw, so that all the rest is scored in seconds.

`python -m tests.measuring.looks` films them again, with drawn art. Do that when a look comes to
hold something else.
"""

import lzma
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np

from companion.game.calls import Call
from companion.game.lineup import LineUp
from companion.game.seating.seats import Seating
from companion.live.replay import replay
from companion.measuring import games
from companion.simulation.art.library import Art
from companion.vision.looking.look import Look
from companion.vision.looking.looker import Looker
from tests.scenes import shipped_reader

FOLDER = Path(__file__).with_name("looks")
SEEDS = range(14)
"""Each view twice."""

LOOKER = "companion.vision.tracking.tracker.Looker"


@dataclass(frozen=True)
class Filmed:
    line_up: LineUp
    calls: tuple[Call, ...]
    seating: Seating | None
    honest: tuple[bool, ...]
    rulings: tuple[str, ...]
    winner: str | None
    looks: list[Look]


def packed(array):
    if isinstance(array, np.generic):
        return array.item()
    return array.dtype.str, array.shape, array.tobytes()


def unpacked(_, fields):
    kind, shape, data = fields
    return np.frombuffer(data, kind).reshape(shape).copy()


def lean(look):
    """Without the specks of chance that no ruling rests on, which do not compress."""
    corners = [replace(c, odds=c.odds * (c.odds > 1e-6), prints=None) for c in look.found.corners]
    return replace(look, found=replace(look.found, corners=corners))


def film(seed):
    trial, looks = games.endgame_trial(Art(), seed, obeying=True), []

    class Keeping(Looker):
        def look(self, frame, at):
            looks.append(super().look(frame, at))
            return looks[-1]

    with patch(LOOKER, Keeping):
        print(games.referee(trial, shipped_reader()), flush=True)
    game, looks = trial.game, list(map(lean, looks))
    script = game.honest, game.rulings, game.winner
    filmed = Filmed(game.line_up, game.calls, games.given_seating(game), *script, looks)
    data = msgspec.msgpack.encode(filmed, enc_hook=packed)
    (FOLDER / f"{seed}.xz").write_bytes(lzma.compress(data))


def refereed(seed):
    """The game, and what today's table, ledger and judge make of its looks."""
    data = lzma.decompress((FOLDER / f"{seed}.xz").read_bytes())
    filmed = msgspec.msgpack.decode(data, type=Filmed, dec_hook=unpacked)
    blank = np.zeros((*filmed.looks[0].sight.plane.size_wh[::-1], 3), np.uint8)
    frames = ((look.at, blank) for look in filmed.looks)
    with patch(LOOKER) as looker:
        looker.return_value.look.side_effect = filmed.looks
        return filmed, replay(frames, filmed.line_up, filmed.calls, None, seating=filmed.seating)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for seed in SEEDS:
        film(seed)
