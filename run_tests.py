"""Set everything up in .venv, the browser included, then test: `python run_tests.py [options]`."""

import os
import platform
import shutil

from play import PYTHON, ROOT, apt_install, become, set_up, step


def install_programs() -> None:
    """A browser for the dashboard's tests, and a synthetic voice to shout at it."""
    if not shutil.which("espeak-ng"):
        apt_install(["espeak-ng"])
    if shutil.which("chromium"):
        return
    if shutil.which("apt-get") and platform.freedesktop_os_release()["ID"] == "debian":
        apt_install(["chromium"])
    else:
        step(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


if __name__ == "__main__":
    set_up(".[dev]")
    install_programs()
    os.chdir(ROOT)
    become("pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal")
