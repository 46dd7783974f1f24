"""How the process ends: quietly at Ctrl+C, whenever that comes."""

import _thread
import atexit
import math
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from companion.clock import now

INTERRUPTED = 130
"""What a shell reports for SIGINT."""

TIDYING_S = 5.0
"""People press Ctrl+C again and again. For this long, a repeat does not cut the saving short."""

RETRY_S = 0.05
"""Long enough to be out of the finaliser that swallowed an interruption."""


class _Interruption:
    def __init__(self) -> None:
        self.at = -math.inf

    @property
    def has_come(self) -> bool:
        return self.at > -math.inf

    def handle(self, *_: object) -> None:
        if now() - self.at > TIDYING_S:
            self.at = now()
            raise KeyboardInterrupt

    def repeat_if_lost(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that lands in a finaliser, as imports run many."""
        if unraisable.exc_type is KeyboardInterrupt:
            self.at = -math.inf
            threading.Timer(RETRY_S, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(unraisable)


interruption = _Interruption()


def run_and_leave(job: Callable[[], int]) -> NoReturn:
    """Exit with the job's status."""
    sys.unraisablehook = interruption.repeat_if_lost
    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interruption.handle)
        status = job()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    except BaseException:
        # A compiled module that is interrupted as it loads raises an error of its own choosing.
        if not interruption.has_come:
            raise
        status = INTERRUPTED
    if threading.active_count() == 1:
        sys.exit(status)
    # Python would end such a thread in the middle of ONNX Runtime's C++, which aborts the process.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
