"""play.py, on machines that it is told it is running on. Nothing is installed."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import play


@pytest.fixture
def set_up_on(monkeypatch, tmp_path):
    """Returns the steps that were taken, or the line that was said in their place."""

    def set_up_on(system, release, processor, python, *, bits=64, free_threaded=False):
        steps = []
        libc = ("glibc", release) if system == "Linux" and release else ("", "")
        machine = SimpleNamespace(
            system=lambda: system,
            release=lambda: release,
            machine=lambda: processor,
            libc_ver=lambda: libc,
        )
        build = SimpleNamespace(
            get_platform=lambda: f"win-{processor}", get_config_var=lambda name: free_threaded
        )
        interpreter = SimpleNamespace(
            **vars(play.sys) | {"version_info": (3, python), "maxsize": 2 ** (bits - 1) - 1}
        )
        for name, stand_in in [("platform", machine), ("sysconfig", build), ("sys", interpreter)]:
            monkeypatch.setattr(play, name, stand_in)
        monkeypatch.setattr(play, "VENV", tmp_path)
        monkeypatch.setattr(play, "apt_install", steps.append)
        monkeypatch.setattr(play, "step", lambda *words: steps.append(words))
        try:
            play.set_up(".")
        except SystemExit as refusal:
            assert not steps
            return refusal.code
        return steps

    return set_up_on


@pytest.mark.parametrize(
    "machine",
    [
        ("Windows", "11", "amd64", 14),
        ("Windows", "11", "arm64", 12),
        ("Darwin", "22.6.0", "x86_64", 13),
        ("Darwin", "21.6.0", "x86_64", 11),
        ("Darwin", "25.0.0", "arm64", 14),
        ("Linux", "2.36", "aarch64", 11),
    ],
)
def test_where_wheels_exist_they_are_installed_in_preference_to_newer_source(set_up_on, machine):
    assert "--prefer-binary" in set_up_on(*machine)[-1]


@pytest.mark.parametrize(
    ("machine", "options", "needed"),
    [
        (("Windows", "11", "amd64", 15), {}, "Python 3.11 to 3.14 here, not 3.15"),
        (("Windows", "11", "arm64", 11), {}, "Python 3.12 to 3.14"),
        (("Windows", "11", "amd64", 13), {"bits": 32}, "64-bit Python"),
        (("Darwin", "24.0.0", "x86_64", 14), {}, "get 3.13"),
        (("Darwin", "24.0.0", "arm64", 9), {}, "get 3.14"),
        (("Darwin", "24.0.0", "arm64", 14), {"free_threaded": True}, "ordinary"),
        (("Darwin", "20.6.0", "x86_64", 12), {}, "macOS 13 (12 on Intel)"),
        (("Linux", "2.27", "x86_64", 12), {}, "glibc 2.28"),
        (("Linux", "", "x86_64", 12), {}, "glibc 2.28"),
    ],
)
def test_elsewhere_one_line_says_what_is_needed_before_any_download(
    set_up_on, machine, options, needed
):
    [line] = set_up_on(*machine, **options).splitlines()
    assert needed in line


def test_an_old_python_can_read_the_script():
    assert ast.parse(Path(play.__file__).read_text(), feature_version=(3, 7))


def test_the_readme_names_the_pythons_that_are_checked():
    firsts, lasts = zip(*play.PYTHONS_ON.values(), strict=True)
    named = re.search(r"Python 3\.(\d+) to 3\.(\d+)", (play.ROOT / "README.md").read_text())
    assert tuple(map(int, named.groups())) == (min(firsts), max(lasts))
