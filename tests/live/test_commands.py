"""`replay` and `serve` as a user runs them, on simulated tables, through the real models."""

import json
import socket

import pytest

from companion.cli import main
from companion.simulation.games.endings import Ending, endgame
from companion.simulation.games.filming import write_video
from tests.live.program import running
from tests.live.shouts import RATE, room_sound, speech_model
from tests.media.sounds import write_sound
from tests.waiting import eventually


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Ann lays a look-alike at 1.0 s, and Bob finishes at 2.6 s."""
    path = tmp_path_factory.mktemp("video") / "game.mp4"
    write_video(endgame(Ending.LOOK_ALIKE, ["Ann", "Bob"]), path)
    return str(path)


def test_replay_reports_calls_in_time_order_with_the_names_as_typed(video, capsys):
    calls = ["--call", " bob @2.8", "--call", "A@nn@1.2", "--call", "A@nn@99"]
    assert main(["replay", video, "--players", "A@nn, Bob", *calls, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["winner"] == "Bob"
    assert [(call["player"], call["at"], call["ruling"]) for call in result["calls"]] == [
        ("A@nn", 1.2, "rejected"),
        ("Bob", 2.8, "upheld"),
        ("A@nn", 99, "late"),
    ]


@pytest.mark.parametrize(("enrolled", "callers"), [(True, ["Ann", "Bob"]), (False, [None, None])])
def test_replay_hears_the_calls(video, enrolled, callers, tmp_path, capsys):
    speech_model()
    voices = {"ann": "en-us+f3", "bob": "en-us"}
    sound = room_sound(5, (1.2, voices["ann"], 160), (2.8, voices["bob"], 160))
    write_sound(tmp_path / "game.wav", sound, RATE)
    options = ["--audio", str(tmp_path / "game.wav")]
    for name, voice in voices.items() if enrolled else ():
        takes = {pace: str(tmp_path / f"{name}-{pace}.wav") for pace in (145, 155, 170)}
        for pace, path in takes.items():
            write_sound(path, room_sound(2, (0.4, voice, pace)), RATE)
        options += ["--voice", f"{name}={','.join(takes.values())}"]
    assert main(["replay", video, "--players", "Ann,Bob", *options, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [call["player"] for call in result["calls"]] == callers
    assert [call["ruling"] for call in result["calls"]] == ["rejected", "upheld"]
    assert result["winner"] == "Bob"


def test_replay_tells_people_who_won_and_why(video, capsys):
    assert main(["replay", video, "--players", "Ann,Bob", "--call", "Bob@60"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "  60.00 s  Bob called: unclear. The recording ended before every pile could be read.",
        "Nobody won.",
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--players", "Ann"], "two, three or four"),
        (["--players", "Ann,,Bob"], "needs a name"),
        (["--players", "Ann,Bob", "--teams"], "Teams need four"),
        (["--players", "Ann,Bob", "--call", "Eve@1"], "'Eve' is not playing"),
        (["--players", "Ann,Bob", "--call", "Ann"], "NAME@SECONDS"),
        (["--players", "Ann,Bob", "--call", "Ann@nan"], "NAME@SECONDS"),
        (["--players", "Ann,Bob", "--call", "Ann@-1"], "NAME@SECONDS"),
        (["--players", "Ann,Bob", "--voice", "Ann=a.wav"], "needs --audio"),
        (["--players", "Ann,Bob", "--audio", "missing.wav"], "missing.wav"),
    ],
)
def test_replay_refuses_bad_input_in_one_line(video, options, cause, capsys):
    assert main(["replay", video, *options, "--json"]) == 2
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert cause in err


def test_serve_refuses_a_missing_camera_or_a_taken_port_in_one_line(tmp_path, capsys):
    serve = ["serve", "--no-browser", "--data-dir", str(tmp_path)]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main([*serve, "--port", str(taken.getsockname()[1])]) == 2
    assert main([*serve, "--port", "0", "--camera", str(tmp_path / "gone.mp4")]) == 2
    port, camera = capsys.readouterr().err.splitlines()
    assert "is taken" in port
    assert "gone.mp4" in camera


def test_after_a_kill_the_finished_game_is_there_and_the_open_one_is_offered(video, tmp_path):
    serve = ("serve", "--camera", video, "--data-dir", tmp_path, "--speech-model", tmp_path)
    with running(*serve) as table:
        table.post("/api/set-up", players=["Ann", "Bob"])
        table.post("/api/start")
        eventually(lambda: (s := table.state)["phase"] == "play" and s["sides"][1]["finished"] == 6)
        table.post("/api/call", player="Bob")
        eventually(lambda: table.state["winner"] == "Bob")
        assert "has no tokenizer" in table.state["hearing"]["problem"]
        table.post("/api/start")
        table.process.kill()
    with running(*serve) as table:
        assert table.state["resumable"]["sides"] == ["Ann", "Bob"]
        assert [side["wins"] for side in table.post("/api/resume")["sides"]] == [0, 1]
        assert json.dumps(table.get("/history/games.json")).count('"winner": "Bob"') == 1
