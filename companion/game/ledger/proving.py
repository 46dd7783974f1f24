"""Which ranks are proven. A four of a kind holds every card of its rank, so the rules are exact."""

from collections import Counter
from dataclasses import replace

from companion.game.cards import Card, Rank
from companion.game.ledger.following import LIFTED_S
from companion.game.ledger.tally import KnownPile, Lies
from companion.game.piles import Verdict


class SeenInHand:
    """Four of a kind that were seen in a hand, before their pile had been found on the table."""

    def __init__(self) -> None:
        self._seen_at: dict[Rank, float] = {}

    def note(self, rank: Rank, at: float) -> None:
        self._seen_at[rank] = at

    def vouch_for(self, piles: list[KnownPile], at: float) -> list[KnownPile]:
        """The first cards of that rank to be laid are the pile, or show it to be broken up."""
        self._seen_at = {r: then for r, then in self._seen_at.items() if at - then <= LIFTED_S}
        return [self._vouched_for(known) for known in piles]

    def _vouched_for(self, known: KnownPile) -> KnownPile:
        ranks = {card.rank for card in known.cards} & self._seen_at.keys()
        if not ranks or known.lies is not Lies.IN_VIEW or not (known.laid or known.owner is None):
            return known
        for rank in ranks:
            del self._seen_at[rank]
        is_a_pile = known.rank is not None and not (known.stray or known.astride)
        return replace(known, proven=known.rank) if is_a_pile else known


def with_proofs(piles: list[KnownPile]) -> list[KnownPile]:
    """The same piles once this frame has had its say, less those that it shows to be no more."""
    seen = Counter(card for known in piles if known.is_seen for card in known.cards)
    twice = frozenset(card for card, count in seen.items() if count > 1)
    piles = [_with_doubles(known, twice) for known in piles]
    return [_proved(known, piles) for known in piles if not _is_taken_apart(known, seen)]


def _with_doubles(known: KnownPile, twice: frozenset[Card]) -> KnownPile:
    doubled = (known.doubled | twice) & known.cards if known.is_seen else known.doubled
    return known if doubled == known.doubled else replace(known, doubled=doubled)


def _is_taken_apart(known: KnownPile, seen: Counter[Card]) -> bool:
    """A pile that is out of sight, while a card of it lies somewhere else."""
    return known.lies is Lies.AWAY and any(card in seen for card in known.shown)


def _proved(known: KnownPile, piles: list[KnownPile]) -> KnownPile:
    is_shown = known.is_seen and known.pile.verdict is Verdict.FOUR_OF_A_KIND
    rank = known.rank if is_shown and known.owner is not None else known.proven
    if rank is not None:
        others = (other for other in piles if other is not known)
        # A double stays in dispute when a hand covers it.
        elsewhere = (c for o in others for c in (o.cards if o.is_seen else o.doubled))
        if known.owner is None or any(card.rank is rank for card in elsewhere):
            rank = None
    return known if rank is known.proven else replace(known, proven=rank)
