"""Check the camera, microphone, models, port and speed, and say what to do about each."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from companion.clock import now
from companion.commands import add_json_option, port_number
from companion.commands._options import add_model_option
from companion.commands.doctor import checks
from companion.commands.doctor.checks import Finding
from companion.commands.doctor.report import Report
from companion.commands.listen import add_speech_model_option
from companion.errors import InputError, cannot_load

if TYPE_CHECKING:
    from companion.vision.reading.recogniser import Recogniser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="SOURCE", help="default: the first camera")
    parser.add_argument("--port", type=port_number, metavar="N", help="default: 8007")
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE",
        help="write what a bug report needs, with no picture, sound, name or key in it",
    )
    add_model_option(parser)
    add_speech_model_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    @cache
    def recogniser() -> "Recogniser":
        from companion.vision.reading.recogniser import Recogniser

        return Recogniser.load(args.model)

    report = Report(args.report) if args.report else None
    # Each check, with what to do if it cannot be carried out at all.
    to_check: dict[str, tuple[Callable[[], Finding], str]] = {
        "camera": (lambda: checks.camera(args.camera), "Choose another with --camera."),
        "microphone": (checks.microphone, "Try the dashboard's sound check."),
        "card models": (lambda: checks.card_models(recogniser()), "Install the program again."),
        "speech model": (
            lambda: checks.speech_model(args.speech_model),
            "Until then, call with keys.",
        ),
        "port": (lambda: checks.port(args.port), "Without --port, the next free one is used."),
        "speed": (lambda: checks.speed(recogniser()), "Mend the card models first."),
    }
    for name, (check, otherwise) in to_check.items():
        began = now()
        finding = _carry_out(check, otherwise)
        _show(name, finding, as_json=args.json)
        if report:
            report.add(name, finding, now() - began)
    if report:
        report.finish()
        print(f"The report is in {args.report}.", file=sys.stderr)
    return 0


def _carry_out(check: Callable[[], Finding], otherwise: str) -> Finding:
    try:
        return check()
    except InputError as error:
        return Finding(str(error), otherwise)
    except ImportError as error:
        cure = "Do that, and run the doctor again."
        return Finding(str(cannot_load(error)), cure, {"cannot_import": error.name})
    except Exception as error:  # A machine on which a check breaks is the one that needs a report.
        kind = type(error).__name__
        return Finding(f"{kind}: {error}", "Report this, with `--report FILE`.", {"error": kind})


def _show(name: str, finding: Finding, *, as_json: bool) -> None:
    found, to_do, _ = finding
    if as_json:
        print(json.dumps({"check": name, "ok": not to_do, "found": found, "to_do": to_do}))
        return
    print(f"{'FIX' if to_do else 'ok':<4}{name:<14}{found}")
    if to_do:
        print(f"{'':<18}{to_do}")
