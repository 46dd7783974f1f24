"""Runs an exported model on ONNX Runtime, on a GPU or Core ML where the runtime offers one."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

from companion.errors import InputError

# Named one by one, because the runtime also lists a provider that sends work to a cloud service.
_LOCAL_PROVIDERS = (
    "CUDAExecutionProvider",
    "DmlExecutionProvider",
    "CoreMLExecutionProvider",
    "CPUExecutionProvider",
)
# These small models gain nothing from more, and hearing needs a core too.
_MAX_THREADS = 4


class Network:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = min(_MAX_THREADS, psutil.cpu_count(logical=False) or 1)
        # Idle threads must sleep: the decoder and the other model want the same cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Regions come in every size, and a plan kept for each would grow without end.
        options.enable_mem_pattern = False
        available = onnxruntime.get_available_providers()
        providers = [name for name in _LOCAL_PROVIDERS if name in available]
        try:
            weights = file.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the model {file}: {error.strerror}") from error
        try:
            self._session = onnxruntime.InferenceSession(weights, options, providers)
        except Exception as error:  # The runtime's errors share no narrower base.
            raise InputError(f"{file} is not an ONNX model that can be loaded") from error
        self._input = self._session.get_inputs()[0]
        self.input_shape: list[int | str] = self._input.shape
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, batch: NDArray[Any]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, {self._input.name: batch})[0])
