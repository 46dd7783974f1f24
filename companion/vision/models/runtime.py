"""Runs an exported model on ONNX Runtime, on the CPU, which is enough for such small ones."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

from companion.errors import InputError

CORES = min(4, psutil.cpu_count(logical=False) or 1)
"""As many as are worth using. Hearing needs one too."""

HELPERS = ThreadPoolExecutor(CORES, "model")
"""For jobs that are mostly a model's run, during which other Python goes on. None may wait for
another.
"""


class Network:
    """Only a large model gains from more `threads`, or from the runtime's usual memory settings.

    With `keeps_room`, it has those: it keeps a plan for each size of input, and room for the
    largest. Regions come in every size, so that would grow without end.
    """

    def __init__(self, file: Path, threads: int = 1, *, keeps_room: bool = False) -> None:
        try:
            weights = file.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the model {file}: {error.strerror}") from error
        # On Windows the runtime heeds only this, and not its environment variable.
        onnxruntime.disable_telemetry_events()
        options = _options(threads, keeps_room)
        try:
            self._session = onnxruntime.InferenceSession(
                weights, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # The runtime's errors share no narrower base.
            raise InputError(f"{file} is not an ONNX model that can be loaded") from error
        self.input_names: list[str] = [each.name for each in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, *batches: NDArray[Any]) -> NDArray[np.float32]:
        inputs = dict(zip(self.input_names, batches, strict=True))
        return np.asarray(self._session.run(None, inputs)[0])


def _options(threads: int, keeps_room: bool) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    # Idle threads must sleep: the decoder and the other models want the same cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = options.enable_cpu_mem_arena = keeps_room
    return options
