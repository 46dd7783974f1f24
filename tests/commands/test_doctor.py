import json
import socket
from types import SimpleNamespace

import av
import pytest

from companion.cli import main
from companion.commands.doctor import checks as doctor_checks
from companion.web.server import Server
from tests.media.camera.machine import Machine
from tests.media.recordings import record


@pytest.fixture(autouse=True)
def machine(monkeypatch, tmp_path):
    machine = Machine(monkeypatch)
    machine.plugged = []
    monkeypatch.setattr(doctor_checks, "platform", SimpleNamespace(system=lambda: machine.system))
    monkeypatch.setattr(doctor_checks, "SOUND_DEVICES", tmp_path / "pcm")
    monkeypatch.setattr(doctor_checks, "WATCH_S", 0)
    monkeypatch.setattr(doctor_checks, "PLAY_FPS", 2)
    return machine


def test_every_check_is_made_and_each_fault_comes_with_what_to_do(tmp_path, capsys):
    with Server(0) as taken:
        options = ["--port", str(taken.port), "--speech-model", str(tmp_path), "--json"]
        assert main(["doctor", *options]) == 0
    checks = {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert checks["card models"]["ok"]
    assert "frames a second" in checks["speed"]["found"]
    for name, cause in [
        ("camera", "none found"),
        ("microphone", "none found"),
        ("speech model", "tokenizer.json"),
        ("port", "taken"),
    ]:
        assert not checks[name]["ok"]
        assert cause in checks[name]["found"]
        assert checks[name]["to_do"]


def test_people_are_told_of_a_coarse_camera_and_missing_models(tmp_path, capsys):
    video = record(tmp_path / "small.mp4", [0])
    (tmp_path / "pcm").write_text(
        "00-03: HDMI 0 : HDMI 0 : playback 1\n01-00: USB Audio : USB Audio : capture 1\n"
    )
    empty = ["--model", str(tmp_path), "--speech-model", str(tmp_path)]
    assert main(["doctor", "--camera", str(video), "--port", "0", *empty]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "FIX camera small.mp4, 96 x 64" in said
    assert "Use a 1080p camera" in said
    assert "ok microphone USB Audio (" in said
    assert "FIX card models cannot read the model" in said
    assert "ok port" in said


def test_a_mac_lists_its_microphones(machine):
    machine.system = "Darwin"
    assert doctor_checks.microphone().found.startswith("Headset (")


def test_the_report_has_versions_modes_and_timings_and_names_nobody(machine, tmp_path):
    machine.plugged = ["Wilhelmina's iPhone"]
    (tmp_path / "pcm").write_text("01-00: Wilhelmina's AirPods : USB Audio : capture 1\n")
    models = ["--model", str(tmp_path / "Wilhelmina"), "--speech-model", str(tmp_path)]
    assert main(["doctor", "--report", str(tmp_path / "report.json"), "--port", "0", *models]) == 0
    text = (tmp_path / "report.json").read_text()
    for private in ("Wilhelmina", tmp_path.name, f'"{socket.gethostname()}"'):
        assert private not in text
    report = json.loads(text)
    assert report["versions"]["av"] == av.__version__
    assert report["platform"]["python"].startswith("CPython 3.")
    granted = {"backend": "V4L2", "format": "MJPG", "size_wh": [1920, 1080], "fps": 30}
    assert report["cameras"] == [{"number": 0, "usb_id": "046d:082d", "granted": granted}]
    assert report["checks"]["camera"]["size_wh"] == [96, 64]
    assert not report["checks"]["card models"]["ok"]
    assert all(check["took_s"] >= 0 for check in report["checks"].values())


def test_a_report_that_cannot_be_written_is_refused_before_any_check(tmp_path, capsys):
    assert main(["doctor", "--report", str(tmp_path / "nowhere" / "report.json")]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "cannot write" in err
