"""A correction as the history tells it."""

from collections.abc import Iterable

from companion.game.piles import Verdict
from companion.game.referee.rulings import (
    Award,
    Correction,
    EndOnPiles,
    NameCaller,
    Overrule,
    Query,
    Ruling,
)


def in_words(correction: Correction, rulings: Iterable[Ruling]) -> str:
    match correction:
        case Award():
            return f"The game was given to {correction.player}."
        case EndOnPiles():
            return "The game was ended on most piles."
        case NameCaller():
            return f"The caller was named as {correction.player}."
        case Query():
            return "The table asked whose shout it was."
    player = next((r.call.player for r in rulings if r.number == correction.number), None)
    whose = f"{player}'s" if player else "An unknown voice's"
    if isinstance(correction, Overrule):
        return f"{whose} call was ruled {'good' if correction.upheld else 'not good'}."
    if isinstance(correction.fix, Verdict):
        right = correction.fix is Verdict.FOUR_OF_A_KIND
        return f"{whose} pile was ruled {'' if right else 'not '}four of a kind."
    return f"{whose} pile was corrected to {' '.join(map(str, correction.fix))}."
