"""A stand-in for ONNX Runtime fails to import as it does on Windows with no Visual C++ runtime."""

import json
import os
import subprocess
import sys

import pytest

from companion.errors import cannot_load

WITHOUT_THE_RUNTIME = """
import warnings
warnings.warn("Please install the 2019 Visual C++ runtime and then try again.")
raise ImportError(
    "DLL load failed while importing onnxruntime_pybind11_state: "
    "The specified module could not be found.",
    name="onnxruntime_pybind11_state",
)
"""


@pytest.fixture
def companion(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(WITHOUT_THE_RUNTIME)
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    return lambda *words: subprocess.run(
        [sys.executable, "-m", "companion", *words], env=env, capture_output=True, text=True
    )


def test_a_missing_visual_c_runtime_is_one_line_with_the_cure(companion, tmp_path):
    done = companion("--port", "0", "--no-browser", "--data-dir", tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "Visual C++" in line
    assert "vc_redist" in line


def test_the_doctor_gives_the_same_cure_and_still_writes_its_report(companion, tmp_path):
    report = tmp_path / "report.json"
    options = ["--camera", tmp_path / "none", "--port", "0", "--speech-model", tmp_path]
    done = companion("doctor", *options, "--report", report)
    assert done.returncode == 0
    assert "FIX card models   Microsoft's Visual C++ runtime" in done.stdout
    failure = json.loads(report.read_text())["checks"]["card models"]
    assert failure["cannot_import"] == "onnxruntime_pybind11_state"


@pytest.mark.parametrize(
    ("cause", "cure"),
    [
        ("DLL load failed while importing cv2: The module could not be found.", "Media Feature"),
        ("libGL.so.1: cannot open shared object file: No such file or directory", "libgl1"),
        ("No module named 'flask'", "delete .venv"),
    ],
)
def test_other_missing_libraries_have_their_own_cures(cause, cure):
    assert cure in str(cannot_load(ImportError(cause)))
