import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from companion import cli
from companion.commands import Answer, answer_each, port_number
from companion.errors import InputError


@pytest.fixture
def stand_in(monkeypatch):
    """Puts `run` in place of every command, and returns the names that were loaded."""

    def install(run):
        def add_arguments(parser):
            parser.add_argument("files", nargs="*")
            parser.add_argument("--port", type=port_number)

        def load(name):
            loaded.append(name)
            return SimpleNamespace(__doc__="Help.", add_arguments=add_arguments, run=run)

        loaded = []
        monkeypatch.setattr(cli, "_load", load)
        return loaded

    return install


def length_of(name):
    if "bad" in name:
        raise InputError(f"{name} is empty")
    return Answer({"length": len(name)}, f"{len(name)} long")


@pytest.mark.parametrize(("words", "status"), [([], 0), (["--port", "7"], 7)])
def test_no_command_means_serve(stand_in, words, status):
    loaded = stand_in(lambda args: args.port or 0)
    assert cli.main(words) == status
    assert loaded == ["serve"]


def test_options_may_come_between_files(stand_in):
    stand_in(lambda args: len(args.files))
    assert cli.main(["read", "a", "--port", "1", "b"]) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["sevre"], "sevre"), (["--port", "70000"], "70000"), (["read", "--loud"], "--loud")],
)
def test_a_usage_error_is_one_line_and_status_2(stand_in, capsys, words, cause):
    stand_in(lambda args: 0)
    assert cli.main(words) == 2
    out, err = capsys.readouterr()
    [line] = err.splitlines()
    assert cause in line
    assert not out


def test_bad_input_is_one_line_even_when_its_name_has_two(stand_in, capsys):
    stand_in(lambda args: length_of("bad\nname"))
    assert cli.main([]) == 2
    assert capsys.readouterr().err == "companion: bad name is empty\n"


def test_ctrl_c_is_quiet(stand_in, capsys):
    def run(args):
        raise KeyboardInterrupt

    stand_in(run)
    assert cli.main([]) == 130
    assert capsys.readouterr() == ("", "")


def test_a_bad_file_among_several_is_answered_in_its_place(capsys):
    assert answer_each(["./é", "bad", "abcd"], length_of, as_json=True) == 2
    out, err = capsys.readouterr()
    assert [json.loads(line) for line in out.splitlines()] == [
        {"file": "./é", "length": 3},
        {"file": "bad", "error": "bad is empty"},
        {"file": "abcd", "length": 4},
    ]
    assert err == "companion: bad is empty\n"


def test_people_get_text(capsys):
    assert answer_each(["a"], length_of, as_json=False) == 0
    assert capsys.readouterr().out == "a: 1 long\n"


def test_help_lists_every_command_without_loading_a_heavy_library():
    script = (
        "import sys; from companion.cli import main; main(['--help']);"
        "sys.exit(str({'torch', 'cv2', 'onnxruntime', 'flask'} & set(sys.modules) or '') or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(f"\n  {name} " in done.stdout for name in cli.COMMANDS)


PRINTING = (
    "import sys; from companion import cli;"
    "cli._dispatch = lambda words: print('Zo\\xeb \\U0001f0a1') or 0; sys.exit(cli.main([]))"
)


def test_any_name_prints_on_an_ascii_console():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-c", PRINTING], env=env, capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, rb"Zo\xeb \U0001f0a1")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe another way")
def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-c", PRINTING], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
