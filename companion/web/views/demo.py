"""Opening the demo from a real table, and holding it still."""

from flask import Blueprint, abort

from companion.web.body import Body
from companion.web.state import Json, state
from companion.web.venue import venue

blueprint = Blueprint("demo", __name__)


@blueprint.post("/api/demo")
def open_demo() -> Json:
    opener = venue().open_demo or abort(404, "Run `companion demo` to see the demo.")
    return {"url": opener()}


@blueprint.post("/api/demo/hold")
def hold() -> Json:
    demo = venue().demo or abort(404, "This is not the demo.")
    demo.held = Body.json().flag("held", True)
    return state(venue())
