"""No accelerator is at hand, so the real CPU session plays one, on a clock that the test turns."""

from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from companion.resources import MODELS
from companion.vision.models import runtime
from companion.vision.models.runtime import CPU, TRIAL_BATCHES, Network

CORE_ML = "CoreMLExecutionProvider"
CPU_S = 0.02


@pytest.fixture
def core_ml(monkeypatch):
    core_ml = SimpleNamespace(fault=None, error=0.0, run_s=CPU_S / 4, new_shape_s=0.0, runs=0)
    clock, shapes = SimpleNamespace(time=0.0), set()

    class Session(onnxruntime.InferenceSession):
        def __init__(self, weights, options, providers, **settings):
            self.is_core_ml = providers == [CORE_ML] and core_ml.fault != "is left out"
            if self.is_core_ml and core_ml.fault == "does not load":
                raise RuntimeError
            super().__init__(weights, options, [CPU], **settings)

        def get_providers(self):
            return [CORE_ML, CPU] if self.is_core_ml else [CPU]

        def run(self, names, inputs):
            [batch], outputs = inputs.values(), super().run(names, inputs)
            if not self.is_core_ml:
                clock.time += CPU_S
                return outputs
            core_ml.runs += 1
            if core_ml.fault == "does not run":
                raise RuntimeError
            clock.time += core_ml.run_s + core_ml.new_shape_s * (batch.shape not in shapes)
            shapes.add(batch.shape)
            return [outputs[0] + core_ml.error]

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CORE_ML, CPU])
    monkeypatch.setattr(runtime, "now", lambda: clock.time)
    return core_ml


def batch_for(network, count):
    sides = (side if isinstance(side, int) else 64 for side in network.input_shape[1:])
    return np.ones((count, *sides), np.float32)


def tried():
    network = Network(MODELS / "reader.onnx")
    for number in range(TRIAL_BATCHES + 2):
        network(batch_for(network, 1 + number % 3))
    return network


def test_an_accelerator_that_agrees_and_is_faster_is_used_until_it_fails(core_ml):
    network = tried()
    assert network.provider == CORE_ML
    answer = network(batch_for(network, 1))
    core_ml.fault = "does not run"
    assert np.array_equal(network(batch_for(network, 1)), answer)
    assert network.provider == CPU


@pytest.mark.parametrize(
    ("trait", "value", "most_runs"),
    [
        ("fault", "does not load", 0),
        ("fault", "is left out", 0),
        ("fault", "does not run", 1),
        ("error", 0.2, 1),
        ("error", np.nan, 1),
        ("run_s", CPU_S, TRIAL_BATCHES),
        ("new_shape_s", 1.0, 2),
    ],
)
def test_any_other_is_dropped_as_soon_as_that_shows(core_ml, trait, value, most_runs):
    setattr(core_ml, trait, value)
    assert tried().provider == CPU
    assert core_ml.runs == most_runs
