"""Ctrl+C, sent by the program to itself at the moment that each test is about."""

import subprocess
import sys

import pytest

from tests.waiting import PATIENCE_S

PROGRAM = """
import atexit, signal, sys, threading, time
from companion import cli

# A shell starts its background jobs with Ctrl+C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

def ctrl_c():
    signal.raise_signal(signal.SIGINT)

def job(words):
{}

cli._dispatch = job
cli.run()
"""

WHILE_A_THREAD_IS_IN_A_MODEL = """
    import numpy as np
    from companion.resources import MODELS
    from companion.vision.models.runtime import Network
    network = Network(MODELS / "reader.onnx")
    working = threading.Event()
    def work():
        while True:
            working.set()
            network(np.zeros((64, 3, 64, 64), np.float32))
    class Slow:  # Keeps Python finalising for as long as the thread needs to come back to it.
        def __del__(self, sleep=time.sleep):
            sleep(1)
    sys.modules["slow"] = Slow()
    threading.Thread(target=work, daemon=True).start()
    atexit.register(print, "saved")
    working.wait()
    ctrl_c()
"""
INSIDE_A_COMPILED_IMPORT = """
    atexit.register(print, "saved")
    try:
        ctrl_c()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
"""
INSIDE_A_FINALISER = """
    atexit.register(print, "saved")
    class Doomed:
        def __del__(self):
            ctrl_c()
    Doomed()
    while True:
        time.sleep(0.01)
"""
AGAIN_WHILE_SAVING = """
    try:
        ctrl_c()
    finally:
        ctrl_c()
        print("saved")
"""
WITH_A_WORKER_LEFT_WAITING = """
    atexit.register(print, "saved")
    threading.Thread(target=threading.Event().wait).start()
    ctrl_c()
"""
MOMENTS = {
    "while a thread is in a model": WHILE_A_THREAD_IS_IN_A_MODEL,
    "inside a compiled import": INSIDE_A_COMPILED_IMPORT,
    "inside a finaliser": INSIDE_A_FINALISER,
    "again while saving": AGAIN_WHILE_SAVING,
    "with a worker left waiting": WITH_A_WORKER_LEFT_WAITING,
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_ends_the_program_quietly_with_everything_saved(moment):
    program = PROGRAM.format(MOMENTS[moment])
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, "saved\n", "")
