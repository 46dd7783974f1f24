"""Puts an exported model's weights back into its definition, to train on from them."""

import shutil
from ast import literal_eval
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.numpy_helper import to_array
from ultralytics.nn.modules import Classify, Conv

from companion.errors import InputError
from companion.vision.models.classes import READER_CLASSES
from companion.vision.models.spotter import ShippedSpotter

START_FOLDER = "start"
"""Beside the checkpoints' folders. A model whose export is there goes on from it."""

# A class that the export lacks starts as the mean of its suit's, this much less likely in log odds.
_NEW_CLASS_HANDICAP = 1.0


def keep_start(models: Path | None, runs: Path) -> bool:
    """Copy the models to go on from into the run. Returns whether the run has any."""
    kept = runs / START_FOLDER
    if models is not None and not kept.exists():
        ShippedSpotter(models)  # It refuses a folder that holds the wrong models, or none.
        if any(runs.glob("*/weights")):
            raise InputError(f"{runs} holds a run from nothing: name a new folder with --runs")
        try:
            kept.mkdir(parents=True)
            for file in models.glob("*.onnx"):
                shutil.copy(file, kept)
        except OSError as error:
            raise InputError(f"cannot write to {runs}: {error.strerror or error}") from None
    return kept.exists()


@torch.no_grad()
def start_from(export: Path, model: Any, pictures: torch.Tensor) -> None:
    """`pictures` is a training batch. The export has each batch norm folded into its filters."""
    exported = onnx.load(export)
    weights = _float_weights(exported)
    hooks = []
    for name, layer in model.named_modules():
        if isinstance(layer, Conv):
            filters, bias = weights[f"{name}.conv.weight"], weights[f"{name}.conv.bias"]
            # At one length, all filters learn at one rate.
            lengths = filters.flatten(1).norm(dim=1).clamp(min=1e-6)
            layer.conv.weight.copy_(filters / lengths.view(-1, 1, 1, 1))
            hooks.append(layer.bn.register_forward_pre_hook(_unfolding(lengths, bias)))
        elif isinstance(layer, Classify):
            metadata = {entry.key: entry.value for entry in exported.metadata_props}
            names = list(literal_eval(metadata["names"]).values())
            for part, handicap in (("weight", 0), ("bias", _NEW_CLASS_HANDICAP)):
                rows = _by_class(weights[f"{name}.linear.{part}"], names, handicap)
                getattr(layer.linear, part).copy_(rows)
        elif isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
            # Classes that the export lacks come last, and keep their fresh weights.
            for part in ("weight", "bias"):
                rows = weights[f"{name}.{part}"]
                getattr(layer, part)[: len(rows)].copy_(rows)
    model.eval()(pictures)
    model.train()
    for hook in hooks:
        hook.remove()


def _float_weights(exported: onnx.ModelProto) -> dict[str, torch.Tensor]:
    stored = {each.name: torch.tensor(to_array(each)) for each in exported.graph.initializer}
    weights = dict(stored)
    for node in exported.graph.node:
        if node.op_type == "QLinearConv":
            input_scale, filters, scales, bias = (stored[node.input[n]] for n in (1, 3, 4, 8))
            name = node.input[3].removesuffix(".weight_quantized")
            weights[f"{name}.weight"] = filters * scales.view(-1, 1, 1, 1)
            weights[f"{name}.bias"] = bias * scales * input_scale
    return weights


def _unfolding(gain: torch.Tensor, bias: torch.Tensor) -> Any:
    """A hook that sets a batch norm to compute x * gain + bias, in its input's own statistics."""

    def hook(norm: Any, inputs: tuple[torch.Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt() * gain.to(mean))
        norm.bias.copy_(mean * gain.to(mean) + bias.to(mean))

    return hook


def _by_class(rows: torch.Tensor, names: list[str], handicap: float) -> torch.Tensor:
    def row(name: str) -> torch.Tensor:
        if name in names:
            return rows[names.index(name)]
        same_suit = [n for n, other in enumerate(names) if other[-1] == name[-1]]
        return (rows[same_suit] if same_suit else rows).mean(0) - handicap

    return torch.stack([row(name) for name in READER_CLASSES])
