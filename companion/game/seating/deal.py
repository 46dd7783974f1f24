"""Checking a deal, step by step."""

from dataclasses import dataclass

from companion.game.lineup import LineUp, Side
from companion.game.piles import PILE_SIZE
from companion.game.seating.ownership import Area, SeatedTable
from companion.game.words import so_many_piles
from companion.language import tr, trn

_RUN_TOGETHER = tr("Leave a gap between one player's piles and the next player's.")


@dataclass(frozen=True)
class DealCheck:
    """What is wrong with each step. An empty tuple is a step done."""

    middle: tuple[str, ...]
    piles: tuple[str, ...]
    jokers: tuple[str, ...]
    dealt: tuple[int, ...]
    """How many face-down piles each side has."""

    @property
    def problems(self) -> tuple[str, ...]:
        return self.jokers + self.middle + self.piles


def check_deal(line_up: LineUp, table: SeatedTable, are_seats_known: bool = True) -> DealCheck:
    """Counts that come right at the last game's seats say nothing of whose piles they are."""
    jokers = any(tracked.pile.jokers for tracked in table.view.piles)
    at_seats = (_seat_problem(side, table) for side in line_up.sides)
    middle, piles = _middle_problems(table.middle), tuple(filter(None, at_seats))
    return DealCheck(
        middle=middle,
        piles=piles if piles or middle or are_seats_known else (_RUN_TOGETHER,),
        jokers=(tr("A joker is showing. Take both jokers out."),) if jokers else (),
        dealt=tuple(map(_face_down, table.seats)),
    )


def _face_down(area: Area) -> int:
    return sum(tracked.pile.face_down for tracked in area.piles)


def _middle_problems(middle: Area) -> tuple[str, ...]:
    is_short = middle.cards_up < PILE_SIZE and not middle.is_partly_unread
    if is_short or middle.cards_up > PILE_SIZE:
        return (
            trn(
                "The middle shows one card, and needs four.",
                "The middle shows {count:words} cards, and needs four.",
                middle.cards_up,
            ),
        )
    if _face_down(middle):
        return (tr("A pile is face down in the middle."),)
    return ()


def _seat_problem(side: Side, table: SeatedTable) -> str | None:
    """From low down, a white patch looks like a far pile, so it matters only if one is missing."""
    seat, chart = table.seats[side.index], table.chart
    dealt, faces = _face_down(seat), [t.pile for t in seat.piles if not t.pile.face_down]
    near = (p for p in faces if not chart.is_astray(chart.bearing(p.centre), side.index))
    if any(pile.cards for pile in faces) or (dealt < side.piles_needed and any(near)):
        return trn(
            "{name} has cards face up. Turn them over.",
            "{name} have cards face up. Turn them over.",
            side.size,
            name=side.name,
        )
    if dealt != side.piles_needed:
        return trn(
            "{name} has {piles}, and needs {needed:words}.",
            "{name} have {piles}, and need {needed:words}.",
            side.size,
            name=side.name,
            piles=so_many_piles(dealt),
            needed=side.piles_needed,
        )
    return None
