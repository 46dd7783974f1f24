"""The host's words. Everyone hears them, so they name no card and never say the call itself."""

from companion.game.house import HouseRules, Match
from companion.game.lineup import PILES_DEALT, LineUp
from companion.game.referee.rulings import Decision, Ending, Outcome, Ruling
from companion.game.words import counted, listed, number

GATHER = "Gather the cards and shuffle them."
STALLED = (
    "Nobody has finished a pile for a while. Two of you may be holding the same rank."
    " You can end the game on most piles."
)
CAMERA_LOST = "The camera cannot see the table."


def how_to_deal(line_up: LineUp) -> str:
    sides, middle = line_up.sides, "Lay four cards face up in the middle."
    if line_up.solo:
        piles = sides[0].piles_needed
        ranks = "" if piles == PILES_DEALT else f"Use only the aces to {number(piles + 1)}s. "
        return f"{ranks}{middle} Deal {counted(piles, 'pile')} of four, face down."
    if not line_up.split:
        each = "a team" if line_up.teams else "each"
        return f"{middle} Deal {counted(sides[0].piles_needed, 'pile')} {each}, face down."
    shares = [f"{counted(side.piles_needed, 'pile')} to {side.name}" for side in sides]
    return f"{middle} Deal {listed(shares)}, face down."


def good_deal(line_up: LineUp, rules: HouseRules) -> str:
    late = [(side, rules.starts_at(side)) for side in line_up.sides if rules.starts_at(side)]
    waits = (f"{s.name} {s.verb('waits', 'wait')} {seconds:g} seconds." for s, seconds in late)
    return " ".join(["Good deal.", *waits])


def who(ruling: Ruling) -> str:
    return ruling.call.player or (ruling.side.name if ruling.side else "Somebody")


def asking(ruling: Ruling) -> str:
    """As in "Ann, fan your second pile."."""
    return f"{who(ruling)}, {ruling.reason[0].lower()}{ruling.reason[1:]}"


def on_ruling(ruling: Ruling, is_out: bool, plays_on: bool) -> str | None:
    """None for a ruling that the result, or the reveal, speaks for."""
    match ruling.decision:
        case Decision.REJECTED if ruling.side is None:
            return " ".join([ruling.reason, *(["Play on!"] if plays_on else [])])
        case Decision.REJECTED:
            finding = ruling.finding
            why = ruling.reason
            if finding and why == finding.reason:
                why = finding.proof.gist if finding.proof else "One pile is not four of a kind."
            out = ruling.side if is_out else None
            fate = f"{out.name} {out.verb('is', 'are')} out." if out else "Play on!"
            then = [fate] if plays_on else []
            return " ".join([f"Not good, {who(ruling)}.", why, *then])
        case Decision.UNCLEAR:
            return f"{ruling.reason} Look at the piles: was {who(ruling)}'s call good?"
        case Decision.WHO | Decision.TOO_CLOSE:
            return ruling.reason
    return None


def on_result(outcome: Outcome, line_up: LineUp, clock_s: float) -> str:
    if outcome.side is None:
        return outcome.reason
    if line_up.solo:
        minutes, seconds = divmod(int(clock_s), 60)
        units = ((minutes, "minute"), (seconds, "second"))
        took = listed([counted(count, unit) for count, unit in units if count]) or "no time"
        return f"{outcome.side.name} finished in {took}!"
    wins = f"{outcome.side.name} {outcome.side.verb('wins', 'win')}!"
    return f"{wins} {outcome.reason}" if outcome.how is Ending.CALL else f"{outcome.reason} {wins}"


def on_score(match: Match, line_up: LineUp) -> str:
    sides = sorted(line_up.sides, key=lambda side: -match.wins[side.index])
    score = ", ".join(f"{side.name} {match.wins[side.index]}" for side in sides) + "."
    if match.champion is not None:
        return f"{score} {sides[0].name} {sides[0].verb('wins', 'win')} the match!"
    near = [side for side in sides if match.wins[side.index] + 1 == match.first_to]
    if len(near) == len(sides):
        return f"{score} The next game decides it."
    return " ".join([score, *(f"{s.name} {s.verb('needs', 'need')} one more." for s in near)])
