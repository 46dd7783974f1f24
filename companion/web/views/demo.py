"""Opening the demo from a real table, and holding it still."""

from flask import Blueprint, abort

from companion.web.body import Body
from companion.web.services import services
from companion.web.state import Json, state

blueprint = Blueprint("demo", __name__)


@blueprint.post("/api/demo")
def open_demo() -> Json:
    opener = services().open_demo or abort(404, "Run `companion demo` to see the demo.")
    return {"url": opener()}


@blueprint.post("/api/demo/hold")
def hold() -> Json:
    demo = services().demo or abort(404, "This is not the demo.")
    demo.held = Body.json().flag("held", True)
    return state(services())
