"""The history pages: leaderboard, best times, each game with its evidence, export and deletion.

app.register_blueprint(history_blueprint(history))     # link to url_for("history.overview")
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from companion.history import History
from companion.history.evidence import MAX_EVIDENCE_BYTES
from companion.history.export import as_csv, as_json
from companion.history.records import side_name
from companion.web.race_chart import MARKS, race_chart

GAMES_PER_PAGE = 20

_EXPORTS = {"csv": (as_csv, "text/csv"), "json": (as_json, "application/json")}


@dataclass(frozen=True)
class Exhibits:
    """A ruling's evidence files, by what the page does with them."""

    frame: str | None
    piles: list[str]
    clip: list[str]
    sounds: list[str]

    @classmethod
    def of(cls, files: Mapping[str, Path]) -> "Exhibits":
        pictures = [name for name in files if name.endswith(".jpg") and name != "frame.jpg"]
        return cls(
            frame="frame.jpg" if "frame.jpg" in files else None,
            piles=[name for name in pictures if name.startswith("pile-")],
            clip=[name for name in pictures if not name.startswith("pile-")],
            sounds=[name for name in files if name.endswith(".wav")],
        )


def history_blueprint(history: History) -> Blueprint:
    pages = Blueprint("history", __name__, url_prefix="/history")
    pages.context_processor(lambda: {"clock": _clock, "date": _date, "side_name": side_name})

    @pages.get("")
    def overview() -> str:
        count = history.count_games()
        last_page = max(math.ceil(count / GAMES_PER_PAGE), 1)
        page = min(max(request.args.get("page", 1, type=int), 1), last_page)
        return render_template(
            "history/overview.html",
            count=count,
            page=page,
            last_page=last_page,
            games=history.recent_games(GAMES_PER_PAGE, (page - 1) * GAMES_PER_PAGE),
            leaderboard=history.leaderboard(),
            best_times=history.best_times(),
            keeps_evidence=history.keeps_evidence,
            evidence_mb=math.ceil(history.evidence_bytes() / 1e6),
            max_evidence_mb=MAX_EVIDENCE_BYTES // 10**6,
            problem=history.problem,
        )

    @pages.get("/games/<game_id>")
    def game(game_id: str) -> str:
        record = history.game(game_id) or abort(404, "That game is not in the history.")
        return render_template(
            "history/game.html",
            game=record,
            chart=race_chart(record),
            marks=MARKS,
            exhibits=[
                Exhibits.of(history.evidence(game_id, ruling))
                for ruling in range(len(record.rulings))
            ],
        )

    @pages.get("/games/<game_id>/rulings/<int(max=9999):ruling>/<name>")
    def evidence(game_id: str, ruling: int, name: str) -> Response:
        files = history.evidence(game_id, ruling)
        return send_file(files.get(name) or abort(404, "That evidence is no longer kept."))

    @pages.get("/games.<any(csv, json):kind>")
    def export(kind: str) -> Response:
        write, mimetype = _EXPORTS[kind]
        saved_as = {"Content-Disposition": f"attachment; filename=james-bond-games.{kind}"}
        return Response(write(history.all_games()), mimetype=mimetype, headers=saved_as)

    @pages.post("/games/<game_id>/delete")
    def delete_game(game_id: str) -> ResponseReturnValue:
        history.delete_game(game_id)
        return _to_overview()

    @pages.post("/games/delete")
    def delete_all_games() -> ResponseReturnValue:
        history.delete_all_games()
        return _to_overview()

    @pages.post("/evidence/delete")
    def delete_evidence() -> ResponseReturnValue:
        history.delete_all_evidence()
        return _to_overview("storage")

    @pages.post("/evidence/<any(on, off):switch>")
    def switch_evidence(switch: str) -> ResponseReturnValue:
        history.keep_evidence(switch == "on")
        return _to_overview("storage")

    return pages


def _to_overview(anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for("history.overview", _anchor=anchor), 303)


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(max(seconds, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def _date(unix_time: float) -> str:
    moment = datetime.fromtimestamp(unix_time)
    return f"{moment.day} {moment:%b %Y, %H:%M}"
