"""The pictures and sound behind this game's rulings."""

from flask import Blueprint, Response, abort

from companion.live.evidence.exhibits import Exhibit
from companion.live.session import Phase
from companion.web.services import evening
from companion.web.state import Json

blueprint = Blueprint("evidence", __name__, url_prefix="/api/calls/<int:number>")


@blueprint.get("/frame.jpg")
def frame(number: int) -> Response:
    return _jpeg(_exhibit(number).frame_jpeg(_is_veiled()))


@blueprint.get("/piles/<int:index>.jpg")
def pile(number: int, index: int) -> Response:
    return _jpeg(_exhibit(number).pile_jpeg(index, _is_veiled()))


@blueprint.get("/clip/<int:index>.jpg")
def clip(number: int, index: int) -> Response:
    return _jpeg(_exhibit(number).clip_jpeg(index, _is_veiled()))


@blueprint.get("/sound.wav")
def sound(number: int) -> Response:
    heard = _exhibit(number).sound or abort(404, "No microphone heard that call.")
    return Response(heard.wav(), mimetype="audio/wav")


@blueprint.get("/wave")
def wave(number: int) -> Json:
    """Times are from the start of the call."""
    exhibit = _exhibit(number)
    heard, at = (
        exhibit.sound or abort(404, "No microphone heard that call."),
        exhibit.ruling.call.at,
    )
    return {"from_s": heard.start - at, "to_s": heard.end - at, "peaks": heard.waveform(300)}


def _exhibit(number: int) -> Exhibit:
    exhibits = evening().session.evidence.exhibits
    return exhibits.get(number) or abort(404, "There is no evidence for that call.")


def _is_veiled() -> bool:
    return evening().session.phase is not Phase.OVER


def _jpeg(data: bytes | None) -> Response:
    return Response(data or abort(404, "The camera did not see that."), mimetype="image/jpeg")
