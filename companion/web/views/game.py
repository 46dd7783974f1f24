"""The dashboard, and the course of a game."""

from flask import Blueprint, render_template

from companion.errors import InputError
from companion.game.cards import Card
from companion.game.claim import PileFix
from companion.game.house import USUAL_CALL, HouseRules
from companion.game.lineup import MAX_NAME_LENGTH, LineUp
from companion.game.piles import PILE_SIZE, Verdict
from companion.game.rulings import Award, Correction, CorrectPile, NameCaller, Overrule
from companion.live.session import Phase
from companion.web.body import Body
from companion.web.guards import Role, Visitor
from companion.web.services import evening, passes, services
from companion.web.state import Json, state

blueprint = Blueprint("game", __name__)


@blueprint.get("/")
def dashboard() -> str:
    return render_template("dashboard/index.html", max_name_length=MAX_NAME_LENGTH)


@blueprint.get("/api/state")
def show_state() -> Json:
    if demo := services().demo:
        demo.watched()
    return state(services())


@blueprint.post("/api/set-up")
def set_up() -> Json:
    body = Body.json()
    line_up = LineUp.of(body.texts("players"), body.flag("teams", False))
    rules = HouseRules(
        phrase=body.text("phrase", USUAL_CALL).strip(),
        false_call_loses=body.flag("false_call_loses", False),
        time_limit_s=body.number("time_limit_s") if body.has("time_limit_s") else None,
        first_to=body.whole("first_to") if body.has("first_to") else None,
    )
    leaving = set(evening().session.line_up.players) - set(line_up.players)
    evening().set_up(line_up, rules)
    for player in leaving:
        passes().revoke(Visitor(Role.SEAT, player))
    return show_state()


@blueprint.post("/api/stage")
def go_to() -> Json:
    wanted = Body.json().text("stage")
    stage = next((phase for phase in Phase if phase.value == wanted), None)
    if stage is None:
        raise InputError('"stage" must be set-up, sound-check or deal.')
    evening().go_to(stage)
    return show_state()


@blueprint.post("/api/start")
def start() -> Json:
    evening().start()
    return show_state()


@blueprint.post("/api/resume")
def resume() -> Json:
    if Body.json().flag("resume", True):
        evening().resume()
    else:
        evening().session.decline_resume()
    return show_state()


@blueprint.post("/api/pause")
def pause() -> Json:
    evening().session.pause(Body.json().flag("paused", True))
    return show_state()


@blueprint.post("/api/call")
def call() -> Json:
    body = Body.json()
    at = body.number("at") if body.has("at") else None
    evening().press(_player(body, "player"), None, body.device(), at)
    return show_state()


@blueprint.post("/api/correct")
def correct() -> Json:
    evening().session.correct(_correction(Body.json()))
    return show_state()


@blueprint.post("/api/undo")
def undo() -> Json:
    evening().session.undo()
    return show_state()


def _player(body: Body, field: str) -> str:
    return evening().session.line_up.find(body.text(field))


def _correction(body: Body) -> Correction:
    if body.has("winner"):
        return Award(_player(body, "winner"), evening().session.clock())
    number = body.whole("call")
    if body.has("player"):
        return NameCaller(number, _player(body, "player"))
    if body.has("pile"):
        return CorrectPile(number, body.whole("pile"), _pile_fix(body))
    return Overrule(number, body.flag("good"))


def _pile_fix(body: Body) -> PileFix:
    if not body.has("cards"):
        return Verdict.FOUR_OF_A_KIND if body.flag("good") else Verdict.MISMATCH
    codes = body.texts("cards")
    try:
        cards = tuple(dict.fromkeys(Card.parse(code[:8]) for code in codes[: 2 * PILE_SIZE]))
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if len(cards) != len(codes):
        raise InputError(f"A pile holds each card once, and {2 * PILE_SIZE} cards at most.")
    return cards
