"""Runs an exported model on ONNX Runtime: on the CPU, unless a GPU or Core ML proves better."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

from companion.clock import now
from companion.errors import InputError

CPU = "CPUExecutionProvider"
# Named one by one, because the runtime also lists a provider that sends work to a cloud service.
_ACCELERATORS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CoreMLExecutionProvider")
# These small models gain nothing from more, and hearing needs a core too.
_MAX_THREADS = 4

TRIAL_BATCHES = 12
"""Real batches, since they come in many shapes, and each new shape can cost an accelerator dear."""

TOLERANCE = 0.02
"""Of a score, or as a share of a larger number: half precision stays within it."""

MAX_TIME_SHARE = 0.8
"""Of the CPU's time. A smaller gain could be the noise of a busy machine."""

MAX_TRIAL_LOSS_S = 0.5
"""An accelerator that has fallen this far behind is holding up the game, and is dropped at once."""

Run = Callable[[NDArray[Any]], NDArray[np.float32]]


@dataclass
class _Trial:
    provider: str
    run: Run
    batches: int = 0
    own_s: float = 0.0
    cpu_s: float = 0.0


class Network:
    """The CPU answers while an accelerator is on trial beside it. `provider` is the one in use."""

    def __init__(self, file: Path) -> None:
        try:
            weights = file.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the model {file}: {error.strerror}") from error
        try:
            session = _load(weights, CPU)
        except Exception as error:  # The runtime's errors share no narrower base.
            raise InputError(f"{file} is not an ONNX model that can be loaded") from error
        self.input_shape: list[int | str] = session.get_inputs()[0].shape
        self.metadata: dict[str, str] = session.get_modelmeta().custom_metadata_map
        self.provider = CPU
        self._on_cpu = _runner(session)
        self._accelerated: Run | None = None
        self._trial = _first_that_loads(weights)

    def __call__(self, batch: NDArray[Any]) -> NDArray[np.float32]:
        if accelerated := self._accelerated:
            try:
                return accelerated(batch)
            except Exception:  # It may run out of memory, or refuse a shape that it has not met.
                self._accelerated, self.provider = None, CPU
        began = now()
        answer = self._on_cpu(batch)
        if trial := self._trial:
            self._trial = None
            with suppress(Exception):
                self._compare(trial, batch, answer, now() - began)
        return answer

    def _compare(
        self, trial: _Trial, batch: NDArray[Any], answer: NDArray[np.float32], cpu_s: float
    ) -> None:
        """The trial goes on, or ends with the accelerator in use, or just ends."""
        began = now()
        theirs = trial.run(batch)
        if trial.batches:  # The first one warms it up.
            trial.own_s += now() - began
            trial.cpu_s += cpu_s
        trial.batches += 1
        agrees = theirs.shape == answer.shape and np.allclose(theirs, answer, TOLERANCE, TOLERANCE)
        if not agrees or trial.own_s - trial.cpu_s > MAX_TRIAL_LOSS_S:
            return
        if trial.batches < TRIAL_BATCHES:
            self._trial = trial
        elif trial.own_s < MAX_TIME_SHARE * trial.cpu_s:
            self._accelerated, self.provider = trial.run, trial.provider


def _first_that_loads(weights: bytes) -> _Trial | None:
    available = onnxruntime.get_available_providers()
    for provider in filter(available.__contains__, _ACCELERATORS):
        with suppress(Exception):
            session = _load(weights, provider)
            # One whose libraries are missing is left out with no error.
            if provider in session.get_providers():
                return _Trial(provider, _runner(session))
    return None


def _load(weights: bytes, provider: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = min(_MAX_THREADS, psutil.cpu_count(logical=False) or 1)
    # Idle threads must sleep: the decoder and the other model want the same cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Regions come in every size, and a plan kept for each would grow without end.
    options.enable_mem_pattern = False
    # The runtime's own fallback would print to standard output, and hide the failure.
    return onnxruntime.InferenceSession(weights, options, [provider], enable_fallback=False)


def _runner(session: Any) -> Run:
    name = session.get_inputs()[0].name
    return lambda batch: np.asarray(session.run(None, {name: batch})[0])
