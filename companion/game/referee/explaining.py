"""Makes a finding of the judge's answer: the piles to show, and the reason or what to do."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import replace

from companion.game.cards import Rank
from companion.game.facts import (
    CardElsewhere,
    FaceDown,
    FaceUp,
    Fault,
    FourOfAKind,
    HeldUp,
    Landed,
    Mixed,
)
from companion.game.ledger.tally import KnownPile, Tally
from companion.game.ledger.trails import radius
from companion.game.lineup import Side
from companion.game.piles import Doubt
from companion.game.referee import wording
from companion.game.referee.findings import CheckedPile, Finding, Proof, Reveal, Truth
from companion.game.referee.judge import Assessment
from companion.game.referee.timing import Timing

Asked = Mapping[float, int]
"""The piles that the side has been asked to show, by when."""

TRYING_S = 4.0
"""A pile that cannot be read on the table after this long is asked for at the lens."""

# A pile that is not shown in this time may not be one, so another is asked for.
_GIVEN_UP_S = 2.5 * TRYING_S
# A pile is fanned, held up, and held up with more care.
_TRIES = 3
# The most telling fault first.
_FAULTS = (Mixed, CardElsewhere, FaceDown, Landed)


def explained(
    assessment: Assessment, tally: Tally, side: Side, timing: Timing, asked: Asked
) -> Finding:
    own = tally.of(side.index)
    proven = _proven(assessment, own, asked)
    in_vain = _asked_in_vain(asked, own, assessment, tally.at)
    piles = _claimed(assessment, [replace(k, proven=proven.get(k.id)) for k in own], side, in_vain)
    down = assessment.down_in_time
    landed_at = max((down[known.id] for known in piles if known.id in down), default=timing.began)
    unlanded_at = assessment.bare_until(landed_at) - timing.lag_s
    finding = Finding(
        Truth.WAITING,
        wording.CHECKING,
        tuple(map(CheckedPile.of, piles)),
        tally.at,
        landed_at=landed_at if landed_at > timing.grace_ends else None,
        unlanded_at=unlanded_at if unlanded_at > timing.grace_ends else None,
    )
    if assessment.is_true:
        return replace(finding, truth=Truth.TRUE, reason=wording.all_good(side.piles_needed))
    if assessment.is_true is False:
        proof = _proof(assessment.faults, {known.id: known for known in own}, tally.at)
        return replace(finding, truth=Truth.FALSE, reason=proof.text, proof=proof, at=proof.at)
    # A pile that was last seen in a hand may yet turn out to have been laid in time.
    lain = {fact.pile for fact in tally.facts if isinstance(fact, FaceUp) and fact.until is None}
    in_hand = proven.keys() - lain - down.keys()
    if len(proven.keys() - in_hand) >= side.piles_needed and tally.at > timing.grace_ends:
        is_about_a_card = any(showing.since > timing.grace_ends for showing in assessment.showings)
        reason = wording.CARD_UNSEEN if is_about_a_card else wording.LANDING_UNSEEN
        if tally.at > timing.deadline or is_about_a_card:
            return replace(finding, truth=Truth.FROZEN, reason=reason)
    borrowed = sum(known.beside == side.index != known.owner for known in tally.piles)
    is_made_up = borrowed and len(piles) < side.piles_needed <= len(piles) + borrowed
    is_made_up = is_made_up or any(known.slid for known in piles)
    # Her own pile may be under an arm, but from low down some arm is always in the way.
    may_show = side.index in tally.hiding and tally.at < timing.deadline + _GIVEN_UP_S
    if is_made_up and tally.at > timing.deadline and not may_show:
        return replace(finding, truth=Truth.FROZEN, reason=wording.BORROWED)
    # Lifting one pile spoils what the camera can say of its hidden neighbour, so hands come first.
    is_hidden = len(down) < side.piles_needed and side.index in tally.hiding
    is_early = not asked and timing.is_all_read(tally.at) and tally.at < timing.deadline + TRYING_S
    if is_hidden and is_early:
        return replace(finding, reason=wording.HANDS_OFF, wants_help=True)
    return _asking(finding, piles, in_hand, tally, side, timing, asked, in_vain)


def looking_again(doubt: Finding, tally: Tally) -> Finding:
    reason = wording.HANDS_OFF if tally.hiding else wording.CHECKING
    return replace(doubt, truth=Truth.WAITING, reason=reason, wants_help=bool(tally.hiding))


def _proven(assessment: Assessment, own: list[KnownPile], asked: Asked) -> dict[int, Rank]:
    """A fan is taken for the pile that was asked for, unless another was plainly lifted for it."""
    cards = {known.id: len(known.pile.cards) for known in own}
    lying = [f for f in assessment.showings if isinstance(f, FourOfAKind) and f.pile in cards]
    # A rank is one pile, though the camera may have made two of it.
    lying.sort(key=lambda fact: (fact in assessment.in_time, cards[fact.pile]))
    proven = {pile: rank for rank, pile in {fact.rank: fact.pile for fact in lying}.items()}
    fans = [fact for fact in assessment.showings if isinstance(fact, HeldUp)]
    for fan in sorted(fans, key=lambda fan: (len(fan.unseen) != 1, -fan.at)):
        wanted = [pile for at, pile in asked.items() if at <= fan.at][-1:]
        free = [k.id for k in own if k.could_be_finished and k.id in set(fan.piles) - set(proven)]
        if free:
            is_it = {
                p: (p in fan.unseen and p in wanted, p in fan.lifted, p in wanted) for p in free
            }
            proven[max(free, key=is_it.__getitem__)] = fan.rank
    return proven


def _asked_in_vain(
    asked: Asked, own: list[KnownPile], assessment: Assessment, at: float
) -> Counter[int]:
    """How often each pile was asked for, but for the latest time if she has yet to answer."""
    answers = [at - _GIVEN_UP_S, *(known.shown_at for known in own if known.shown_at)]
    answers += [fact.at for fact in assessment.showings if isinstance(fact, HeldUp)]
    piles = [*asked.values()]
    return Counter(piles if max(answers) > max(asked, default=0) else piles[:-1])


def _claimed(
    assessment: Assessment, own: list[KnownPile], side: Side, in_vain: Counter[int]
) -> list[KnownPile]:
    """The piles that the call is about: where the side has too many, the likeliest."""
    accused = {fault.pile for fault in assessment.faults}
    in_time, ranks = assessment.down_in_time, {known.proven for known in own if known.proven}

    def likelihood(known: KnownPile) -> tuple[bool | int, ...]:
        is_a_pile = known.could_be_finished and not known.stray and known.rank not in ranks
        hopes = -in_vain[known.id], known.id in in_time, len(known.pile.cards)
        return known.id in accused, bool(known.proven), is_a_pile, *hopes

    best = sorted(own, key=likelihood, reverse=True)[: side.piles_needed]
    return sorted(best, key=lambda known: known.across)


def _proof(faults: tuple[Fault, ...], piles: dict[int, KnownPile], at: float) -> Proof:
    fault = min(faults, key=lambda fault: _FAULTS.index(type(fault)))
    pile = piles[fault.pile].pile
    text, gist = wording.of_fault(fault, pile, sum(isinstance(f, FaceDown) for f in faults))
    if isinstance(fault, CardElsewhere):
        seen, at = fault.seen, fault.until
    elif isinstance(fault, Mixed) and pile.odd_cards:
        seen = pile.odd_cards[0]
    else:
        return Proof(text, gist, at, fault.pile, pile.centre, radius(pile))
    return Proof(text, gist, at, fault.pile, seen.index_at, seen.index_height_px, seen.card)


def _asking(
    finding: Finding,
    piles: list[KnownPile],
    in_hand: Set[int],
    tally: Tally,
    side: Side,
    timing: Timing,
    asked: Asked,
    in_vain: Counter[int],
) -> Finding:
    """Nothing is asked for while what is already in sight may yet settle the call."""
    face_up = [known for known in piles if known.could_be_finished and known.id not in in_hand]
    wanted = [known for known in face_up if known.proven is None]
    is_short = len(face_up) < side.piles_needed
    is_pending = any(
        isinstance(f, Mixed | CardElsewhere) and f.side == side.index and f.until == tally.at
        for f in tally.facts
    )
    if (is_short and not timing.is_all_read(tally.at)) or (
        is_pending and tally.at <= timing.deadline
    ):
        return finding
    # She is not sent to another pile while she is busy with the last that she was asked for.
    awaited = Counter(asked.values()) - in_vain
    wanted.sort(key=lambda known: (known.id not in awaited, in_vain[known.id]))
    if pile := next((known for known in wanted if known.settled), None):
        done = sum(known.proven is not None and known.id in asked.values() for known in face_up)
        left = side.piles_needed - (len(face_up) - len(wanted))
        is_far = any(known.pile.doubt is Doubt.TOO_FAR for known in face_up)
        since = min((at for at, each in asked.items() if each == pile.id), default=tally.at)
        tries = int((tally.at - since) / TRYING_S)
        # What she cannot show may be a loose card, while her pile is under an arm.
        if tries == _TRIES and side.index in tally.hiding:
            return replace(finding, reason=wording.HANDS_OFF, wants_help=True)
        reason = wording.asking_for(pile, piles.index(pile) + 1, is_far, tries)
        return replace(
            finding, reason=reason, reveal=Reveal(pile.id, done, done + left), wants_help=True
        )
    if is_short and side.index in tally.hiding:
        return replace(finding, reason=wording.HANDS_OFF, wants_help=True)
    if is_short:
        return replace(finding, reason=wording.finds_only(len(face_up), side), wants_help=True)
    return finding
