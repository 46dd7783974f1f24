"""The evening as JSON, for the table's screens.

The camera sees into hands, so nothing here names a card unless it is in a finished pile, or in
the piles of a side that has called.
"""

from dataclasses import asdict
from typing import Any

from companion.game.claim import CheckedPile
from companion.game.lineup import Side
from companion.game.piles import Verdict
from companion.game.rulings import Ruling
from companion.game.table import TrackedPile
from companion.live.evening import Evening
from companion.live.inputs.sound_check import TAKES_WANTED
from companion.live.photo_finish import photo_finish
from companion.live.play import Play
from companion.live.session import Phase, Session
from companion.web.services import Services

Json = dict[str, Any]

SETTLED_S = 1.0
"""Unfinished face-up cards are shown as a pile only after this long. Before, they may be a hand."""


def state(services: Services) -> Json:
    evening, session = services.evening, services.evening.session
    with session.lock:
        game = _game(session)
    return {
        **game,
        "camera": _camera(evening),
        "hearing": _hearing(evening, game["players"]),
        "phones": [_phone(evening, player) for player in game["players"]],
        "lan": services.lan_url is not None,
        "demo": services.demo and {"held": services.demo.held},
        "problem": services.history.problem,
    }


def seat_state(evening: Evening, player: str) -> Json:
    """The little that one player's phone is told."""
    session = evening.session
    with session.lock:
        side, play, focus = session.line_up.side_of(player), session.play, session.in_focus
        outcome = play.referee.outcome if play else None
        is_own = focus is not None and focus.call.player in side.players
        return {
            "phase": session.phase.value,
            "paused": bool(play and play.paused),
            "phrase": session.rules.phrase,
            "side": side.index,
            "ruling": focus.decision.value if focus and is_own else None,
            "reason": focus.reason if focus and is_own else None,
            "winner": outcome and outcome.winner,
            "won": bool(outcome and outcome.side == side),
            "shouting": evening.sound_check.shouting == player,
            "hearing": evening.hearing_loop.state.value,
        }


def _game(session: Session) -> Json:
    play, now, focus = session.play, session.clock(), session.in_focus
    outcome = play.referee.outcome if play else None
    saved = session.resumable
    return {
        "phase": session.phase.value,
        "game": play and play.id,
        "players": session.line_up.players,
        "teams": session.line_up.teams,
        "rules": asdict(session.rules),
        "sides": [_side(session, side) for side in session.line_up.sides],
        "middle": session.seating.middle,
        "deal": asdict(session.deal) if session.deal and session.table else None,
        "countdown_s": max(0.0, play.starts_at - now) if play else None,
        "clock_s": play.clock_s(outcome.at if outcome else now) if play else 0.0,
        "paused": bool(play and play.paused),
        "calls": [_call(session, play, ruling) for ruling in play.referee.rulings] if play else [],
        "focus": focus and focus.number,
        "fouls": [foul.text for foul in play.fouls] if play else [],
        "winner": outcome and outcome.winner,
        "outcome": outcome
        and {"side": outcome.side and outcome.side.index, "reason": outcome.reason},
        "champion": session.match.champion,
        "photo_finish": play and _photo_finish(play),
        "can_undo": bool(play and play.referee.corrections),
        "resumable": saved
        and saved.progress
        and {
            "sides": [side.name for side in saved.line_up.sides],
            "clock_s": saved.progress.elapsed_s,
        },
    }


def _side(session: Session, side: Side) -> Json:
    table, play = session.table, session.play
    piles = table.seats[side.index].piles if table else ()
    return {
        "name": side.name,
        "players": side.players,
        "needed": side.piles_needed,
        "finished": table.seats[side.index].finished if table else 0,
        "piles": [shown for t in piles if table and (shown := _on_the_table(t, table.at))],
        "seat": session.seating.seats[side.index],
        "wins": session.match.wins[side.index],
        "out": bool(play and side in play.referee.out),
    }


def _on_the_table(tracked: TrackedPile, at: float) -> Json | None:
    verdict = tracked.pile.verdict
    if verdict is Verdict.FOUR_OF_A_KIND:
        return {"verdict": verdict.value, "rank": tracked.pile.cards[0].card.rank.value}
    if verdict is Verdict.FACE_DOWN or at - tracked.since >= SETTLED_S:
        return {"verdict": verdict.value}
    return None


def _call(session: Session, play: Play, ruling: Ruling) -> Json:
    exhibit = session.evidence.exhibits.get(ruling.number)
    piles = ruling.finding.piles if ruling.finding else ()
    return {
        **asdict(play.logged(ruling)),
        "number": ruling.number,
        "side": ruling.side and ruling.side.index,
        "error_s": ruling.call.error_s,
        "overruled": ruling.overruled,
        "candidates": [side.index for side in ruling.candidates],
        "piles": [_checked(pile) for pile in piles] if exhibit else [],
        "evidence": exhibit
        and {
            "frame_at": exhibit.still and exhibit.still.at,
            "size_wh": exhibit.size_wh,
            "clip": [round(still.at - ruling.call.at, 2) for still in exhibit.clip],
            "sound": exhibit.sound is not None,
            "complete": exhibit.complete,
        },
    }


def _checked(checked: CheckedPile) -> Json:
    pile = checked.pile
    odd = pile.odd_cards if checked.verdict is Verdict.MISMATCH else ()
    return {
        "id": checked.id,
        "verdict": "hidden" if checked.hidden else checked.verdict.value,
        "advice": pile.advice,
        "corrected": checked.corrected,
        "centre": [round(value) for value in pile.centre],
        "outline": [[round(x), round(y)] for x, y in pile.outline],
        "cards": [] if checked.hidden else [str(seen.card) for seen in pile.cards],
        "odd": [
            {
                "card": str(seen.card),
                "at": [round(value) for value in seen.index_at],
                "size": round(seen.index_height_px),
            }
            for seen in odd
            if not checked.hidden
        ],
    }


def _photo_finish(play: Play) -> Json | None:
    finish = photo_finish(play)
    if finish is None:
        return None
    return {
        "deciding": finish.deciding.number,
        "calls": [ruling.number for ruling in finish.calls],
        "last_piles": finish.last_piles,
        "margin_ms": None if finish.margin_s is None else round(finish.margin_s * 1000),
        "error_ms": round(finish.error_s * 1000),
    }


def _camera(evening: Evening) -> Json:
    camera_loop, status = evening.camera_loop, evening.camera_loop.status()
    advice = camera_loop.advice if status and not status.message else None
    size_wh = status and status.size_wh
    return {
        "name": camera_loop.chosen,
        "health": status.health.value if status else "none",
        "message": status.message if status else camera_loop.problem or "",
        "size_wh": size_wh,
        "fps": round(status.fps) if status else 0,
        "dropped": status.dropped if status else 0,
        "mirrored": camera_loop.mirrored,
        "advice": None
        if advice is None
        else [{"text": a.text, "at": a.at and [round(v) for v in a.at]} for a in advice],
    }


def _hearing(evening: Evening, players: tuple[str, ...]) -> Json:
    hearing_loop, check = evening.hearing_loop, evening.sound_check
    hearing = {
        "state": hearing_loop.state.value,
        "problem": hearing_loop.problem,
        "downloaded": hearing_loop.downloaded,
        "level": round(hearing_loop.level(None), 2),
        "takes": [check.takes(player) for player in players],
        "takes_wanted": TAKES_WANTED,
    }
    if evening.session.phase is not Phase.SOUND_CHECK:
        return hearing
    race, report = check.race, check.report
    return {
        **hearing,
        "shouting": check.shouting,
        "report": report and {"good": report.good, "advice": report.advice},
        "race": [
            {"player": c.player, "via": c.via.value, "behind_ms": round((c.at - race[0].at) * 1000)}
            for c in race
        ],
        "race_winner": check.race_winner,
    }


def _phone(evening: Evening, player: str) -> Json:
    error_s = evening.devices.error_s(player)
    return {
        "joined": error_s is not None,
        "error_ms": error_s and round(error_s * 1000),
        "microphone": evening.hearing_loop.is_streaming(player),
        "level": round(evening.hearing_loop.level(player), 2),
    }
