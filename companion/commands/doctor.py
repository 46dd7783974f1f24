"""Check the camera, microphone, models, port and speed, and say what to do about each."""

import argparse
import json
import platform
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.commands import add_json_option, port_number
from companion.commands._options import add_model_option
from companion.commands.listen import add_speech_model_option, load_with_progress
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.vision.reading.recogniser import Recogniser

# Long enough for a camera to set its exposure and show its real rate.
WATCH_S = 2.0
# Below 720p, a whole table's corner indices are too small to read.
MIN_SHORT_SIDE_PX = 720
# The referee is built for as few frames as this. Cameras that promise 10 give a little less.
MIN_FPS = 9
# One frame may lose a card to a shadow. A model that works loses no more than that.
MIN_SHARE_READ = 0.9
# The speed is measured on this much simulated play, at this rate.
PLAY_S = 2
PLAY_FPS = 15

# Linux lists its sound devices here. PyAV's own build of ALSA cannot.
SOUND_DEVICES = Path("/proc/asound/pcm")


class Finding(NamedTuple):
    """A check is passed when there is nothing `to_do`."""

    found: str
    to_do: str | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="SOURCE", help="default: the first camera")
    parser.add_argument("--port", type=port_number, metavar="N", help="default: 8007")
    add_model_option(parser)
    add_speech_model_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from companion.vision.reading.recogniser import Recogniser

    recogniser = cache(lambda: Recogniser.load(args.model))
    # Each check, with what to do if it cannot be carried out at all.
    checks: dict[str, tuple[Callable[[], Finding], str]] = {
        "camera": (lambda: _camera(args.camera), "Choose another with --camera."),
        "microphone": (_microphone, "Try the dashboard's sound check."),
        "card models": (lambda: _card_models(recogniser()), "Install the program again."),
        "speech model": (lambda: _speech_model(args.speech_model), "Until then, call with keys."),
        "port": (lambda: _port(args.port), "Without --port, the next free one is used."),
        "speed": (lambda: _speed(recogniser()), "Mend the card models first."),
    }
    for name, (check, otherwise) in checks.items():
        try:
            finding = check()
        except InputError as error:
            finding = Finding(str(error), otherwise)
        if args.json:
            print(json.dumps({"check": name, "ok": not finding.to_do, **finding._asdict()}))
        else:
            print(f"{'FIX' if finding.to_do else 'ok':<4}{name:<14}{finding.found}")
            if finding.to_do:
                print(f"{'':<18}{finding.to_do}")
    return 0


def _camera(wanted: str | None) -> Finding:
    from companion.media.camera import Health, list_cameras, open_source

    if wanted is None:
        if not (cameras := list_cameras()):
            return Finding("none found", "Plug in a webcam, or use a phone: `companion --lan`.")
        wanted = cameras[0].name
    with closing(open_source(wanted)) as source:
        while source.status().health is Health.STARTING:
            source.next_frame(0.1)
        time.sleep(WATCH_S)
        status = source.status()
    if status.health is not Health.LIVE or status.size_wh is None:
        return Finding(f"{status.name} gives no picture", status.message)
    width, height = status.size_wh
    found = f"{status.name}, {width} x {height} at {status.fps:.0f} frames a second"
    if min(width, height) < MIN_SHORT_SIDE_PX:
        return Finding(found, "That is too coarse for a table. Use a 1080p camera or a phone.")
    if status.fps < MIN_FPS:
        return Finding(found, "That is slow. Add light, or plug the camera in without a hub.")
    return Finding(found)


def _microphone() -> Finding:
    if not (names := _microphone_names()):
        return Finding("none found", "Plug one in, use phones (`companion --lan`), or use keys.")
    return Finding(f"{', '.join(names)} (the dashboard's sound check shows its level)")


def _microphone_names() -> list[str]:
    """Listed, not opened: it is the browser that records, with a permission of its own."""
    import av

    if platform.system() == "Linux":
        devices = SOUND_DEVICES.read_text(errors="replace") if SOUND_DEVICES.exists() else ""
        return [line.split(":")[1].strip() for line in devices.splitlines() if ": capture" in line]
    driver = "dshow" if platform.system() == "Windows" else "avfoundation"
    try:
        found = av.enumerate_input_devices(driver)
    except (av.FFmpegError, ValueError) as error:
        raise InputError(f"cannot list microphones: {error}") from None
    return [device.description for device in found if "audio" in device.media_types]


def _card_models(recogniser: "Recogniser") -> Finding:
    from companion.simulation.games.endings import DEMO_PLAYERS, Ending, endgame

    game = endgame(Ending.NO_CALL, DEMO_PLAYERS[:2])
    shown = {
        card for each in game.lying if each.start_s <= 0 < each.end_s for card in each.pile.cards
    }
    right = len(shown.intersection(recogniser.read(game.frame(0)).cards))
    found = f"read {right} of {len(shown)} cards on a simulated table"
    if right < MIN_SHARE_READ * len(shown):
        return Finding(found, "That is too few. Leave out --model, or install the program again.")
    return Finding(found)


def _speech_model(folder: Path | None) -> Finding:
    load_with_progress(folder)
    return Finding("loaded, and on this machine for offline use")


def _port(port: int | None) -> Finding:
    from companion.web.server import Server

    with Server(port) as server:
        return Finding(f"{server.port} is free")


def _speed(recogniser: "Recogniser") -> Finding:
    from companion.simulation.games.endings import busy_game
    from companion.vision.tracking.tracker import Tracker

    game, watcher = busy_game(PLAY_S), Tracker(recogniser)
    costs_s = []
    for number in range(PLAY_S * PLAY_FPS):
        frame = game.frame(number / PLAY_FPS)
        began = time.perf_counter()
        watcher.observe(frame, number / PLAY_FPS)
        costs_s.append(time.perf_counter() - began)
    first_s, *in_play_s = costs_s
    fps = len(in_play_s) / sum(in_play_s)
    found = f"a whole table in {first_s * 1000:.0f} ms, then {fps:.0f} frames a second in play"
    if fps < MIN_FPS:
        return Finding(found, "Verdicts will lag. Close other programs, and plug in the charger.")
    return Finding(found)
