"""The sentences in which a claim's findings are given."""

from dataclasses import replace

from companion.game.facts import CardElsewhere, FaceDown, Fault, Landed, Mixed
from companion.game.ledger.tally import KnownPile
from companion.game.lineup import Side
from companion.game.piles import Doubt, Pile, Verdict
from companion.game.words import ordinal, the_card, the_rank
from companion.language import listed, tr, trn

NO_PICTURE_YET = tr("Waiting for the camera to see the piles.")
CHECKING = tr("Checking the piles.")
HANDS_OFF = tr("Hands off, so that the camera can see every pile.")
CAMERA_OUT = tr("No camera saw the piles.")
GATHERED = tr("The piles were gathered up before every one was read.")
NOT_ALL_READ = tr("Not every pile could be read.")
LANDING_UNSEEN = tr("The camera did not see whether every pile was down in time.")
CARD_UNSEEN = tr("A card of one pile may have been somewhere else.")
BORROWED = tr("One pile may have come from another player.")
NOT_FOUR_OF_A_KIND = tr("One pile is not four of a kind.")


def all_good(needed: int) -> str:
    if needed == 2:
        return tr("Both piles are four of a kind.")
    return trn("The pile is four of a kind.", "All {count:words} piles are four of a kind.", needed)


def finds_only(found: int, side: Side) -> str:
    return tr(
        "The camera can find only {found} of the {needed} piles.",
        found=found,
        needed=side.piles_needed,
    )


def asking_for(known: KnownPile, place: int, is_far: bool = False, tries: int = 0) -> str:
    """After so many `tries` at it. A pile is fanned, then held up, then held up with more care."""
    nth, step = ordinal(place), tries + (is_far or known.pile.doubt is Doubt.TOO_FAR)
    if step > 1:
        return tr("Hold your {nth} pile up, with no finger on a corner.", nth=nth)
    if step:
        return tr("Hold your {nth} pile up to the camera.", nth=nth)
    if known.doubled:
        return tr(
            "A card of your {nth} pile seems to be in two places. Spread the cards out.", nth=nth
        )
    # Whatever else is wrong with a squared pile, fanning it comes first.
    doubt = known.pile.doubt if len(known.pile.cards) != 1 else None
    match doubt:
        case Doubt.UNREAD:
            return tr("Show every corner in your {nth} pile.", nth=nth)
        case Doubt.CROWDED:
            return tr("Move these piles apart.")
        case Doubt.AT_EDGE:
            return tr("Move your {nth} pile into the picture.", nth=nth)
        case Doubt.BACK_SHOWING:
            return tr("Turn every card face up.")
    return tr("Fan your {nth} pile.", nth=nth)


def of_fault(fault: Fault, pile: Pile, face_down: int) -> tuple[str, str]:
    """In full, and with no card named, to be said aloud while play goes on."""
    match fault:
        case Mixed():
            return of_mismatch(pile), NOT_FOUR_OF_A_KIND
        case CardElsewhere(seen=seen, in_the_middle=True):
            return tr("{card:upper} was still in the middle.", card=the_card(seen.card)), tr(
                "A card that was needed was still in the middle."
            )
        case CardElsewhere(seen=seen):
            return tr("{card:upper} was with another player.", card=the_card(seen.card)), tr(
                "A card that was needed was with another player."
            )
        case FaceDown():
            text = trn(
                "Too early: one pile was still face down.",
                "Too early: {count:words} piles were still face down.",
                face_down,
            )
        case Landed():
            text = tr("Too early: a pile came up after the call.")
    return text, text


def of_mismatch(pile: Pile) -> str:
    pile = replace(pile, doubt=None)
    if pile.verdict is not Verdict.MISMATCH:
        return NOT_FOUR_OF_A_KIND
    if not pile.odd_cards:
        return tr("One pile has a joker in it.")
    rank = next(seen for seen in pile.cards if seen not in pile.odd_cards).card.rank
    return trn(
        "{cards:upper} does not belong with {rank}.",
        "{cards:upper} do not belong with {rank}.",
        len(pile.odd_cards),
        cards=listed(the_card(seen.card) for seen in pile.odd_cards),
        rank=the_rank(rank),
    )
