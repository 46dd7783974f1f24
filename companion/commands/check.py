"""Find the piles in each photo, and give a verdict on each."""

import argparse
from typing import TYPE_CHECKING, Any

from companion.commands import Answer
from companion.commands._photos import add_photo_arguments, answer_photos
from companion.game.piles import Pile

if TYPE_CHECKING:
    from companion.vision.reading.piles import Reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_photo_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return answer_photos(args, _describe)


def _describe(reading: "Reading") -> Answer:
    piles = [_fields(pile) for pile in reading.piles]
    if not piles:
        return Answer({"piles": []}, "no piles found. Move closer, or add light.")
    lines = [f"{len(piles)} pile{'s' * (len(piles) > 1)}"]
    for pile in piles:
        cards = " ".join([*pile["cards"], *["joker"] * pile["jokers"]])
        advice = f"({pile['advice']})" if pile["advice"] else ""
        x, y = pile["centre"]
        lines.append(f"  {f'{x},{y}':>10}  {pile['verdict']:<14}  {cards} {advice}".rstrip())
    return Answer({"piles": piles}, "\n".join(lines))


def _fields(pile: Pile) -> dict[str, Any]:
    return {
        "cards": [str(seen.card) for seen in pile.cards],
        "verdict": pile.verdict.value,
        "centre": [round(value) for value in pile.centre],
        "jokers": pile.jokers,
        "advice": pile.advice,
    }
