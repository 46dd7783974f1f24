import json
from types import SimpleNamespace

import av
import pytest

from companion.cli import main
from companion.commands import doctor
from companion.media import camera
from companion.web.server import Server
from tests.media.recordings import record


@pytest.fixture(autouse=True)
def bare_linux_machine(monkeypatch, tmp_path):
    monkeypatch.setattr(camera, "list_cameras", list)
    monkeypatch.setattr(doctor, "platform", SimpleNamespace(system=lambda: "Linux"))
    monkeypatch.setattr(doctor, "SOUND_DEVICES", tmp_path / "pcm")
    monkeypatch.setattr(doctor, "WATCH_S", 0)
    monkeypatch.setattr(doctor, "PLAY_FPS", 2)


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


@pytest.mark.parametrize(("system", "driver"), [("Windows", "dshow"), ("Darwin", "avfoundation")])
def test_other_systems_list_microphones_through_their_own_driver(monkeypatch, system, driver):
    devices = [
        SimpleNamespace(description="Webcam", media_types=["video"]),
        SimpleNamespace(description="Headset", media_types=["audio"]),
    ]
    monkeypatch.setattr(doctor, "platform", SimpleNamespace(system=lambda: system))
    monkeypatch.setattr(av, "enumerate_input_devices", {driver: devices}.__getitem__)
    assert doctor._microphone_names() == ["Headset"]
