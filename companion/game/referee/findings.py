"""How a claim stands, and how the table's word on a pile changes that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from companion.game.cards import Card, Suit
from companion.game.ledger.tally import KnownPile, Lies
from companion.game.piles import Pile, Point, SeenCard, Verdict
from companion.game.referee.wording import all_good, of_mismatch
from companion.language import tr


class Truth(Enum):
    WAITING = "waiting"
    TRUE = "true"
    FALSE = "false"
    FROZEN = "frozen"
    """No later picture can settle it, so the table is asked."""


PileFix = Verdict | tuple[Card, ...]
"""The players' word on a pile: its verdict, or the cards that are in it."""


@dataclass(frozen=True)
class CheckedPile:
    """A pile in a claim. It is `hidden` while it is neither proven nor in view.

    `pile` is as the finding's frame has it, which may be `held` up. `lay` outlines its place.
    """

    id: int
    pile: Pile
    verdict: Verdict
    hidden: bool = False
    corrected: bool = False
    held: bool = False
    lay: tuple[Point, ...] = ()

    @classmethod
    def of(cls, known: KnownPile) -> "CheckedPile":
        pile, verdict = known.pile, known.pile.verdict
        if known.proven is not None:
            pile = _holding(pile, tuple(Card(known.proven, suit) for suit in Suit))
            verdict = Verdict.FOUR_OF_A_KIND
        elif verdict is Verdict.FOUR_OF_A_KIND:
            verdict = Verdict.UNCLEAR
        hidden, held = not (known.proven or known.is_seen), known.lies is Lies.HELD
        return cls(known.id, pile, verdict, hidden, held=held, lay=known.lay)

    def fixed(self, fix: PileFix | None) -> "CheckedPile":
        if fix is None:
            return self
        pile = self.pile if isinstance(fix, Verdict) else _holding(self.pile, fix)
        verdict = fix if isinstance(fix, Verdict) else pile.verdict
        return replace(self, pile=pile, verdict=verdict, hidden=False, corrected=True)


@dataclass(frozen=True)
class Proof:
    """What makes a claim false, in the frame taken `at`, and the claim's pile that it is against.

    `gist` is the `text` with no card named, since it is said aloud while play goes on.
    """

    text: str
    gist: str
    at: float
    pile_id: int
    ring_at: Point
    ring_px: float
    card: Card | None = None


@dataclass(frozen=True)
class Reveal:
    """The caller has shown `done` of the piles that were unproven, and is asked for another."""

    pile_id: int
    done: int
    of: int


@dataclass(frozen=True)
class Finding:
    """How a claim stands, why, and the piles as the frame taken `at` had them.

    `landed_at` is set if the camera vouches for the last pile only from so late that the call
    counts from then. It may have come sooner, but not by `unlanded_at`, if that is as late. With
    `wants_help`, the reason is something for the players to do.
    """

    truth: Truth
    reason: str
    piles: tuple[CheckedPile, ...] = ()
    at: float | None = None
    proof: Proof | None = None
    reveal: Reveal | None = None
    landed_at: float | None = None
    unlanded_at: float | None = None
    wants_help: bool = False

    def fixed(self, fixes: Mapping[int, PileFix], needed: int) -> "Finding":
        """The same picture, judged with the players' word on some piles, by their ids."""
        piles = tuple(checked.fixed(fixes.get(checked.id)) for checked in self.piles)
        if piles == self.piles:
            return self
        base = replace(self, piles=piles, proof=None, reveal=None)
        wrong = [checked for checked in piles if checked.verdict is Verdict.MISMATCH]
        if self.proof and self.proof.pile_id not in fixes:
            return replace(self, piles=piles)
        good = sum(checked.verdict is Verdict.FOUR_OF_A_KIND for checked in piles)
        if good >= needed:
            return replace(base, truth=Truth.TRUE, reason=all_good(needed))
        if failed := [c for c in wrong if c.corrected or self.truth is Truth.FALSE]:
            return replace(base, truth=Truth.FALSE, reason=of_mismatch(failed[0].pile))
        if self.truth is not Truth.WAITING:
            return replace(base, truth=Truth.FROZEN, reason=tr("That does not settle it."))
        return replace(self, piles=piles)


def _holding(pile: Pile, cards: tuple[Card, ...]) -> Pile:
    read = {seen.card: seen for seen in pile.cards}
    held = tuple(read.get(card, SeenCard(card, pile.centre, 0.0, 1.0)) for card in cards)
    return Pile(pile.centre, pile.outline, held)
