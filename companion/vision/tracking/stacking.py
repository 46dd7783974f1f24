"""Follows a squared pile that is laid on another, where its one card looks like a stray."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from companion.game.cards import Rank
from companion.game.table import LIFTED_S, Lies
from companion.vision.tracking.stays import Stay


def follow_stacks(latest: Iterable[Stay], stays: Sequence[Stay], at: float) -> None:
    """Each of the `latest` stays of a pile is stacked for as long as another shows its card."""
    lying = [s for s in stays if s.is_on_table and s.laid and isinstance(s.content, Rank)]
    for top in latest:
        if top.laid and isinstance(top.content, Rank) and (top.is_on_top or top.lies is Lies.AWAY):
            under = next((stay for stay in lying if _carries(stay, top)), None)
            top.is_on_top, top.lies = bool(under), Lies.STACKED if under else Lies.AWAY
            if under:
                _move_onto(under, top, at)


def _carries(under: Stay, top: Stay) -> bool:
    cards = (seen.card for seen in under.pile.cards if seen.card.rank is top.content)
    return under.content is not top.content and any(
        top.sightings[card].until < under.sightings[card].since < top.seen_at + LIFTED_S
        for card in cards
        if card in top.sightings and card in under.sightings
    )


def _move_onto(under: Stay, top: Stay, at: float) -> None:
    cards = tuple(seen for seen in under.pile.cards if seen.card.rank is top.content)
    top.pile, top.plane, top.seen_at = replace(under.pile, cards=cards), under.plane, at
    top.outline, top.probes = under.outline, under.probes
