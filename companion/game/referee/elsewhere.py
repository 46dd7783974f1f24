"""Cards seen away from a side after it called. Any that it turns out to need prove it wrong."""

from dataclasses import dataclass

from companion.game.cards import Card, Rank
from companion.game.ledger.tally import KnownPile, Lies, Tally
from companion.game.lineup import Side
from companion.game.piles import PILE_SIZE, SeenCard
from companion.game.referee.findings import Proof
from companion.game.referee.timing import Timing


@dataclass(frozen=True)
class Sighting:
    """A card in a pile that is not the side's. Unless it is `certain`, it accuses nobody."""

    seen: SeenCard
    where: KnownPile
    at: float
    certain: bool

    def as_proof(self, against: KnownPile) -> Proof:
        place = "still in the middle" if self.where.owner is None else "with another player"
        card = self.seen.card
        rank = card.rank.value if card.rank.value.isdigit() else card.rank.name.lower()
        return Proof(
            f"The {rank} of {card.suit.name.lower()} was {place}.",
            f"A card that was needed was {place}.",
            self.at,
            against.id,
            self.seen.index_at,
            self.seen.index_height_px,
            card,
        )


class Elsewhere:
    """Keeps the first sighting of each card in each pile, from the end of the grace."""

    def __init__(self, side: Side, timing: Timing) -> None:
        self._side, self._timing = side, timing
        self._lay_there: set[tuple[int, Card]] = set()
        self._were_theirs: set[Card] = set()
        """Since the call, so wherever they go next says nothing about it."""
        self._sightings: dict[tuple[int, Card], Sighting] = {}

    @property
    def moments(self) -> set[float]:
        return {sighting.at for sighting in self._sightings.values() if sighting.certain}

    def observe(self, tally: Tally) -> None:
        own = tally.of(self._side.index)
        others = [known for known in tally.piles if known.owner != self._side.index]
        if tally.at <= self._timing.grace_ends:
            lying = (known for known in others if known.lies is not Lies.HELD)
            self._lay_there |= {(known.id, card) for known in lying for card in known.cards}
            return
        # A pile that was given to the wrong seat for a while had been the side's all along.
        ids = {known.id for known in own if known.rank and len(known.shown) > 1}
        self._sightings = {key: s for key, s in self._sightings.items() if key[0] not in ids}
        for known in others:
            for seen in known.pile.cards if known.is_seen else ():
                earlier = self._sightings.get((known.id, seen.card))
                sighting = self._weigh(seen, known, own, tally.at)
                if sighting and (earlier is None or (sighting.certain and not earlier.certain)):
                    self._sightings[known.id, seen.card] = sighting
        self._were_theirs.update(*(known.cards for known in own if known.is_seen and known.rank))

    def of_rank(self, rank: Rank | None) -> Sighting | None:
        """The first certain one, or else any."""
        found = (s for s in self._sightings.values() if s.seen.card.rank is rank)
        return min(found, key=lambda sighting: (not sighting.certain, sighting.at), default=None)

    def explains(self, known: KnownPile) -> bool:
        """Whether it is a held fan whose odd cards lie on the table, and show past it."""
        lay = {s.seen.card for s in self._sightings.values() if s.where.lies is not Lies.HELD}
        odd = {seen.card for seen in known.pile.odd_cards}
        return known.lies is Lies.HELD and bool(odd) and odd <= lay

    def _weigh(
        self, seen: SeenCard, where: KnownPile, own: list[KnownPile], at: float
    ) -> Sighting | None:
        """None for what is only the side's own pile, on its way down or up to the lens."""
        card = seen.card
        piles = [known for known in own if known.rank is card.rank]
        is_in_place = any(known.lies is Lies.IN_VIEW for known in piles)
        is_new = (where.id, card) not in self._lay_there
        looks_theirs = len(where.cards) > 1 or any(card in known.shown for known in piles)
        if is_new and not is_in_place and where.rank is not None and looks_theirs:
            return None
        if where.lies is Lies.HELD:
            return Sighting(seen, where, at, certain=False)
        may_be_theirs = where.rank is not None and len(where.cards) == PILE_SIZE
        may_be_swept = is_new and bool(piles)
        is_certain = is_in_place or not (may_be_theirs or may_be_swept)
        is_unsure = where.doubled or card in where.astride or card in self._were_theirs
        return Sighting(seen, where, at, is_certain and not is_unsure)
