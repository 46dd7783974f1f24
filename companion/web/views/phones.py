"""Phones: a buzzer and microphone for each seat, and one as the camera."""

import segno
from flask import Blueprint, abort, render_template, request

from companion.live.inputs.camera_loop import PHONE
from companion.web.body import Body, query
from companion.web.guards import Role, Visitor, open_to, visitor
from companion.web.services import evening, passes, services
from companion.web.state import Json, seat_state

CAMERA = Visitor(Role.CAMERA)

CAMERA_SEAT = ""
"""The camera phone's clock is kept under a name that no player can have."""

blueprint = Blueprint("phones", __name__)


def seat() -> str | None:
    """The player whose phone is asking, or None for the table's own screens."""
    player = visitor().player
    if player is not None and player not in evening().session.line_up.players:
        abort(403, "This seat has left the game. Scan the QR code on the table's screen.")
    return player


@blueprint.get("/api/phones")
def invitations() -> Json:
    """A seat's link is plain HTTP, so that its buzzer works with no warning to get past."""
    plain, secure = services().lan_url, services().secure_lan_url
    if plain is None or secure is None:
        return {"seats": [], "camera": None}
    players = evening().session.line_up.players
    return {
        "seats": [_invitation(f"{plain}/phone", Visitor(Role.SEAT, name)) for name in players],
        "camera": _invitation(f"{secure}/camera", CAMERA),
    }


@blueprint.post("/api/phones/new-codes")
def new_codes() -> Json:
    for holder in (CAMERA, *(Visitor(Role.SEAT, p) for p in evening().session.line_up.players)):
        passes().revoke(holder)
    return invitations()


@blueprint.get("/phone")
@open_to(Role.SEAT)
def phone() -> str:
    player = seat() or abort(403, "Scan your seat's QR code on the table's screen.")
    secure, code = services().secure_lan_url, passes().code_for(visitor())
    secure_url = secure and f"{secure}/phone?code={code}"
    return render_template("phones/seat.html", player=player, secure_url=secure_url)


@blueprint.get("/camera")
@open_to(Role.CAMERA)
def camera() -> str:
    return render_template("phones/camera.html")


@blueprint.post("/api/clock")
@open_to(Role.SEAT, Role.CAMERA)
def clock() -> Json:
    """One trip of the clocks' synchronisation. A seat's phone also gets its news this way."""
    body, player = Body.json(), seat()
    last = (body.number("answered"), body.number("received")) if body.has("answered") else None
    owner = CAMERA_SEAT if visitor() == CAMERA else player
    now = evening().devices.exchange(owner, body.device(), body.number("sent"), last)
    return {"now": now, "seat": player and seat_state(evening(), player)}


@blueprint.post("/api/buzz")
@open_to(Role.SEAT)
def buzz() -> Json:
    body, player = Body.json(), seat() or abort(403, "Only a seat's phone has a buzzer.")
    evening().press(player, player, body.device(), body.number("at") if body.has("at") else None)
    return {"seat": seat_state(evening(), player)}


@blueprint.post("/api/camera/phone")
@open_to(Role.CAMERA)
def become_the_camera() -> Json:
    if services().demo is None and evening().camera_loop.chosen != PHONE:
        evening().choose_camera(PHONE)
    return {}


@blueprint.post("/api/frame")
@open_to(Role.CAMERA)
def take_frame() -> Json:
    """The body is a JPEG, and `at` is when it was taken, on the phone's clock."""
    fields = query()
    at = fields.number("at") if fields.has("at") else None
    dated = None if at is None else evening().devices.date(CAMERA_SEAT, fields.device(), at)
    evening().camera_loop.push(request.get_data(), dated.at if dated else None)
    return {}


def _invitation(page: str, holder: Visitor) -> Json:
    url = f"{page}?code={passes().code_for(holder)}"
    return {"url": url, "qr": segno.make(url, micro=False).svg_data_uri(scale=8, light="#fff")}
