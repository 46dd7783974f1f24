"""What makes a claim false. Clutter, a shadow and a pile that cannot be found prove nothing."""

from dataclasses import dataclass

from companion.game.ledger.tally import KnownPile, Lies, Tally, radius
from companion.game.lineup import Side
from companion.game.piles import PILE_SIZE, Pile, Verdict
from companion.game.referee.arrivals import Arrivals
from companion.game.referee.elsewhere import Elsewhere
from companion.game.referee.findings import Proof, describe_mismatch
from companion.game.referee.timing import Timing
from companion.game.words import counted

HANDS_OFF_S = 2.0
"""A back may be a card box while a hand hides the last pile, so the hand has this long to go."""

SWEEPING_PILES = 2
"""With this many piles lifted at once the cards are being gathered, and what shows is no proof."""


@dataclass(frozen=True)
class Scene:
    """One side's part of one tally, with what has been seen since the call."""

    side: Side
    timing: Timing
    tally: Tally
    arrivals: Arrivals
    elsewhere: Elsewhere

    @property
    def own(self) -> list[KnownPile]:
        return self.tally.of(self.side.index)

    @property
    def face_up(self) -> list[KnownPile]:
        """Those that could be among its finished piles."""
        return [
            known
            for known in self.own
            if known.could_be_finished
            and (known.lies is not Lies.AWAY or self.arrivals.is_in_time(known))
        ]

    @property
    def short(self) -> int:
        """How many piles it has not been seen to have up in time."""
        return max(0, self.side.piles_needed - self.arrivals.count)

    @property
    def is_hiding(self) -> bool:
        """Whether a pile that landed in time could still be under a hand."""
        since = self.tally.hiding_since[self.side.index]
        return since is not None and since <= self.timing.deadline

    def proof(self, is_last_frame: bool = False) -> Proof | None:
        """In the last frame of a recording, nothing can still be put right or uncovered."""
        if self.tally.at <= self.timing.grace_ends and not is_last_frame:
            return None
        if len(self.arrivals.lifted) >= SWEEPING_PILES:
            return self._needed_card()
        proof = self._wrong_card() or self._needed_card()
        if proof or self.tally.at <= self.timing.deadline or not self.short:
            return proof
        return self._face_down(is_last_frame) or self._late_pile()

    def wrong_piles(self) -> list[KnownPile]:
        """Beside a full set of other face-up piles, mixed cards are somebody else's."""
        if len(self.face_up) >= self.side.piles_needed:
            return []
        mixed = (k for k in self.own if k.is_seen and _is_plainly_mixed(k.pile))
        return [known for known in mixed if not self.elsewhere.explains(known)]

    def _wrong_card(self) -> Proof | None:
        for known in self.wrong_piles():
            is_fan = len(known.cards) + known.pile.jokers > 2
            was_theirs = self.arrivals.is_in_time(known) and is_fan
            if was_theirs or (is_fan and (known.settled or not self.is_hiding)):
                return self._against_mismatch(known)
            if self._makes_up_the_number(known):
                return self._against_mismatch(known)
        return None

    def _against_mismatch(self, known: KnownPile) -> Proof:
        text, gist = describe_mismatch(known.pile), "One pile is not four of a kind."
        if not known.pile.odd_cards:
            return self._ringing(known, text, gist)
        odd = known.pile.odd_cards[0]
        at = self.tally.at
        return Proof(text, gist, at, known.id, odd.index_at, odd.index_height_px, odd.card)

    def _needed_card(self) -> Proof | None:
        for known in self.face_up:
            sighting = self.elsewhere.of_rank(known.rank)
            if sighting and sighting.certain and self._is_surely_a_pile(known):
                return sighting.as_proof(known)
        return None

    def _face_down(self, is_last_frame: bool) -> Proof | None:
        backs = [k for k in self.own if k.is_seen and k.pile.face_down and k.settled]
        has_waited = is_last_frame or self.tally.at > self.timing.deadline + HANDS_OFF_S
        count = min(len(backs), self.short)
        may_be_clutter = self.arrivals.are_dim or (self.is_hiding and not has_waited)
        if count == 0 or (count == 1 and may_be_clutter):
            return None
        was = "was" if count == 1 else "were"
        return self._ringing(
            backs[0], f"Too early: {counted(count, 'pile')} {was} still face down."
        )

    def _late_pile(self) -> Proof | None:
        """One that was seen to arrive late, by a camera that could not have missed it before."""
        are_all_found = len(self.own) >= self.side.piles_needed
        if self.arrivals.may_hide_another or self.arrivals.are_dim or not are_all_found:
            return None
        for known in self.face_up:
            is_late = known.is_seen and known.rank and self.arrivals.came_late(known)
            if is_late and self._is_surely_a_pile(known):
                return self._ringing(known, "Too early: a pile came up after the call.")
        return None

    def _is_surely_a_pile(self, known: KnownPile) -> bool:
        """A squared pile looks like one loose card, which the side would not need."""
        if known.proven is not None:
            return True
        has_no_spare = len(self.face_up) <= self.side.piles_needed
        return has_no_spare and (len(known.shown) > 2 or self._makes_up_the_number(known))

    def _makes_up_the_number(self, known: KnownPile) -> bool:
        """Whether the side has no other pile that it could be, and the middle misses no card."""
        others = [k for k in self.own if k is not known and k in self.face_up]
        is_plain = self.tally.at > self.timing.deadline and not self.is_hiding and known.settled
        is_last = len(others) == self.side.piles_needed - 1
        return is_plain and is_last and self.tally.cards_in_middle >= PILE_SIZE

    def _ringing(self, known: KnownPile, text: str, gist: str | None = None) -> Proof:
        pile = known.pile
        return Proof(text, gist or text, self.tally.at, known.id, pile.centre, radius(pile))


def _is_plainly_mixed(pile: Pile) -> bool:
    """With some of its cards unread, a neighbour's card may have been taken for one of them."""
    is_whole = pile.doubt is None or len(pile.cards) + pile.jokers >= PILE_SIZE
    return pile.verdict is Verdict.MISMATCH and is_whole
