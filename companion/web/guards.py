"""Who may ask for what, and how much.

    passes = install_guards(app)
    code = passes.code_for(Visitor(Role.SEAT, "Ann"))      # for the QR code: /phone?code=...

    @blueprint.post("/api/buzz")
    @open_to(Role.SEAT)
    def buzz() -> Response:
        player = visitor().player

A request from this machine with no code is the host's, and may use every view. A request with a
code (in the query as `code`, or in the header `X-Companion-Code`) is that code's holder, wherever
it comes from, and may use only views marked `open_to` its role. Anyone else gets only static files.

Before a view runs, a JSON body is known to be an object of finite numbers and valid text. A view
may raise InputError, which answers 400 with `{"error": message}`, as every refusal does. Pages may
load only this server's own files, and no inline script.
"""

import json
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from ipaddress import ip_address
from typing import Any, TypeVar, cast

from flask import Flask, Response, abort, current_app, g, jsonify, request
from werkzeug.exceptions import HTTPException

from companion.clock import now
from companion.errors import InputError
from companion.web.network import lan_addresses

CODE_HEADER = "X-Companion-Code"
# A phone's 4K frame is about 3 MB.
MAX_UPLOAD_BYTES = 8_000_000
# The largest real body, a table's seats, is a few kilobytes.
MAX_JSON_BYTES = 256_000
# For each visitor and route that changes something. A phone's camera posts at most 30 a second.
MAX_POSTS_PER_S = 40
MAX_POSTS_AT_ONCE = 120

_READING = ("GET", "HEAD", "OPTIONS")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

View = TypeVar("View", bound=Callable[..., Any])


class Role(Enum):
    HOST = "host"
    SEAT = "seat"
    CAMERA = "camera"
    WATCH = "watch"


@dataclass(frozen=True)
class Visitor:
    """Who is asking. A seat has its `player`."""

    role: Role
    player: str | None = None


class Passes:
    """The codes that let phones in. They last until revoked, or until the program ends."""

    def __init__(self) -> None:
        self._codes: dict[Visitor, str] = {}

    def code_for(self, holder: Visitor) -> str:
        """The same code each time, so that a phone that drops can rejoin its seat."""
        return self._codes.setdefault(holder, secrets.token_urlsafe(16))

    def revoke(self, holder: Visitor) -> None:
        self._codes.pop(holder, None)

    def holder_of(self, code: str) -> Visitor | None:
        for holder, known in self._codes.copy().items():
            if secrets.compare_digest(known.encode(), code.encode()):
                return holder
        return None


class _Floodgate:
    """A token bucket for each visitor and route, so that one flood holds up nobody else."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._full_at: dict[tuple[Visitor, str], float] = {}

    def admits(self, asker: Visitor, route: str) -> bool:
        with self._lock:
            now = self._clock()
            full_at = max(self._full_at.get((asker, route), now), now) + 1 / MAX_POSTS_PER_S
            if (full_at - now) * MAX_POSTS_PER_S > MAX_POSTS_AT_ONCE:
                return False
            self._full_at[asker, route] = full_at
            return True


def open_to(*roles: Role) -> Callable[[View], View]:
    """Let these roles use a view, besides the host. Put it below the route's decorator."""

    def mark(view: View) -> View:
        vars(view)["open_to"] = roles
        return view

    return mark


def visitor() -> Visitor:
    """Who made the present request."""
    return cast(Visitor, g.visitor)


def install_guards(app: Flask, clock: Callable[[], float] = now) -> Passes:
    """Guard every route of `app`, and return the codes that it honours."""
    passes, floodgate = Passes(), _Floodgate(clock)
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_BYTES

    @app.before_request
    def guard() -> None:
        _refuse_foreign_host()
        _refuse_other_sites()
        if request.endpoint is None or request.endpoint == "static":
            return
        g.visitor = _identify(passes)
        roles = getattr(current_app.view_functions[request.endpoint], "open_to", ())
        if visitor().role not in (Role.HOST, *roles):
            abort(403, "This code is not for that.")
        if request.method not in _READING:
            if not floodgate.admits(visitor(), request.endpoint):
                abort(429, "Too many requests. Wait a moment.")
            _check_body()

    app.after_request(_add_headers)
    app.register_error_handler(InputError, lambda error: _refusal(400, str(error)))
    app.register_error_handler(HTTPException, lambda error: _refusal(error.code, error.description))
    return passes


def _refuse_foreign_host() -> None:
    """Another site can point its own name at this machine, and would then pass for this site."""
    name = request.host.partition(":")[0].lower()
    if name not in ("localhost", "127.0.0.1") and name not in lan_addresses():
        abort(403, "Open the address that the program printed.")


def _refuse_other_sites() -> None:
    headers = request.headers
    own_origin = f"{request.scheme}://{request.host}"
    from_elsewhere = headers.get("Origin", own_origin) != own_origin or headers.get(
        "Sec-Fetch-Site"
    ) in ("cross-site", "same-site")
    follows_a_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    if from_elsewhere and not follows_a_link:
        abort(403, "Other sites may not use this one.")


def _identify(passes: Passes) -> Visitor:
    code = request.headers.get(CODE_HEADER, request.args.get("code"))
    if code is None and request.remote_addr and ip_address(request.remote_addr).is_loopback:
        return Visitor(Role.HOST)
    return passes.holder_of(code or "") or abort(403, "Scan the QR code on the table's screen.")


def _check_body() -> None:
    request.max_content_length = limit = MAX_JSON_BYTES if request.is_json else MAX_UPLOAD_BYTES
    if (request.content_length or 0) > limit:
        abort(413, f"That is too large: the limit is {limit:,} bytes.")
    if not (request.is_json and request.get_data()):
        return
    try:
        body = json.loads(request.get_data())
        # Python reads NaN, 1e999 and half a surrogate pair, and cannot write them like this.
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        abort(400, "That is not valid JSON.")
    if not isinstance(body, dict):
        abort(400, "The JSON must be an object.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(status: int, message: str) -> tuple[Response, int]:
    if request.accept_mimetypes.best == "text/html":
        return Response(message, mimetype="text/plain"), status
    return jsonify(error=message), status
