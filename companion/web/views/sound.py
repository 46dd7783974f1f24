"""Microphones, and the sound check."""

from flask import Blueprint, request

from companion.errors import InputError
from companion.live.session import Phase
from companion.web.body import Body, query
from companion.web.guards import Role, open_to
from companion.web.services import evening, services
from companion.web.state import Json, state
from companion.web.views.phones import seat

MAX_MUTE_S = 20.0
"""Three seconds of sound at a quarter of its speed, with time to spare."""

blueprint = Blueprint("sound", __name__)


@blueprint.post("/api/sound")
@open_to(Role.SEAT)
def take_sound() -> Json:
    """The body is 16-bit samples, and `at` is the first one's time on the device's clock."""
    fields = query()
    began = evening().devices.date(seat(), fields.device(), fields.number("at"))
    if began is None:
        raise InputError("Synchronise this device's clock first, at /api/clock.")
    rate, channels = fields.whole("rate"), fields.whole("channels")
    evening().hearing_loop.take(request.get_data(), rate, channels, began, seat(), fields.device())
    return {}


@blueprint.post("/api/mute")
def mute() -> Json:
    evening().hearing_loop.mute(min(max(Body.json().number("seconds"), 0.0), MAX_MUTE_S))
    return {}


@blueprint.post("/api/sound-check")
def sound_check() -> Json:
    body, session = Body.json(), evening().session
    if session.phase is not Phase.SOUND_CHECK:
        raise InputError("Open the sound check first.")
    again = session.line_up.find(body.text("again")) if body.has("again") else None
    evening().sound_check.begin(session.line_up.players, again)
    return state(services())


@blueprint.post("/api/forget-voices")
def forget_voices() -> Json:
    evening().sound_check.end()
    evening().hearing_loop.forget_voices()
    return state(services())
