"""The camera, its picture, the seats on it and the deck check."""

from flask import Blueprint, Response

from companion.errors import InputError
from companion.live.inputs.camera_loop import PHONE
from companion.live.session import Phase
from companion.web.body import Body
from companion.web.services import evening, services
from companion.web.state import Json, state

blueprint = Blueprint("camera", __name__)


@blueprint.get("/api/cameras")
def cameras() -> Json:
    return {"cameras": evening().camera_loop.choices(), "phone": PHONE}


@blueprint.post("/api/camera")
def choose() -> Json:
    body = Body.json()
    if services().demo:
        raise InputError("The demo has its own table. Run `companion` to use a camera.")
    if body.has("mirrored"):
        evening().mirror(body.flag("mirrored"))
    else:
        evening().choose_camera(body.text("name") or None)
    return state(services())


@blueprint.get("/api/picture.jpg")
def picture() -> Response:
    """Blurred during play, when it would show what the players hold."""
    jpeg = evening().camera_loop.preview(veil=evening().session.phase is Phase.PLAY)
    return Response(jpeg, mimetype="image/jpeg") if jpeg else Response(status=204)


@blueprint.post("/api/seats")
def move_seat() -> Json:
    body = Body.json()
    if body.flag("reset", False):
        evening().session.reset_seats()
        return state(services())
    x, y = body.number("x"), body.number("y")
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise InputError("A seat must be inside the picture: x and y run from 0 to 1.")
    evening().session.move_seat(body.whole("side") if body.has("side") else None, (x, y))
    return state(services())


@blueprint.post("/api/deck-check")
def deck_check() -> Json:
    if evening().session.phase is Phase.PLAY:
        raise InputError("Check the deck between games.")
    check = evening().camera_loop.check_deck()
    return {
        "complete": check.complete,
        "missing": [str(card) for card in check.missing],
        "doubles": [str(card) for card in check.doubles],
        "jokers": check.jokers,
    }
