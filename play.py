"""Set everything up in .venv, then run the referee: `python play.py [COMMAND] [options]`."""

import ctypes.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# OpenCV links to these. Every Linux desktop has them, and a server may not.
DEBIAN_PACKAGE_OF_LIBRARY = {"GL": "libgl1", "gthread-2.0": "libglib2.0-0", "xcb": "libxcb1"}


def step(*command: object) -> None:
    """Run one step of the set-up, leaving standard output to the product."""
    words = [str(word) for word in command]
    print("+", *words, file=sys.stderr, flush=True)
    if subprocess.call(words, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Set-up failed at the step above.")


def apt_install(packages: list[str]) -> None:
    if packages and shutil.which("apt-get"):
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        step(*apt, "update")
        step(*apt, "install", "--yes", "--no-install-recommends", *packages)


def set_up(requirement: str) -> None:
    """Install the checkout into .venv, unless that was done since pyproject.toml last changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
        sys.exit("James Bond Companion needs Python 3.11 or newer.")
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed{requirement}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    libraries = DEBIAN_PACKAGE_OF_LIBRARY.items()
    apt_install([package for name, package in libraries if not ctypes.util.find_library(name)])
    step(sys.executable, "-m", "venv", VENV)
    step(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", requirement)
    stamp.write_bytes(wanted)


def become(module: str) -> None:
    """Hand over to a module in .venv, with this script's arguments."""
    command = [str(PYTHON), "-m", module, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches the child too, which deals with it.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    set_up(".")
    become("companion")
