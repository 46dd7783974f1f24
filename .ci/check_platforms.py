"""Every dependency must have a wheel on each platform and Python that play.py accepts."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from play import PYTHONS_ON  # noqa: E402

TARGETS = {"Windows": "pc-windows-msvc", "macOS": "apple-darwin", "Linux": "manylinux_{}_{}"}
COMPILE = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]


def resolves(system, processor, release, python):
    target = f"{processor}-{TARGETS[system].format(*release)}"
    macos = {"MACOSX_DEPLOYMENT_TARGET": f"{release[0]}.0"} if system == "macOS" else {}
    command = [*COMPILE, "pyproject.toml", "--python-platform", target, "--python-version", python]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | macos, stdout=subprocess.DEVNULL)
    return done.returncode == 0


def check(row):
    (system, processor, release), (first, last) = row
    pythons = [f"3.{minor}" for minor in range(first, last + 1)]
    bad = [python for python in pythons if not resolves(system, processor, release, python)]
    verdict = f"FAILS on {', '.join(bad)}" if bad else f"resolves on {', '.join(pythons)}"
    print(f"{system} {'.'.join(map(str, release))} {processor} {verdict}", flush=True)
    return not bad


if __name__ == "__main__":
    with ThreadPoolExecutor(3) as pool:
        sys.exit(not all(list(pool.map(check, PYTHONS_ON.items()))))
