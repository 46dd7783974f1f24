"""Trims Whisper's exported graphs from 30 s transcription to 2 s scoring."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_MIDDLE_LAYERS = (1, 2)  # These still describe the sound, where the last describes the words.
_TABLE = "model.decoder.embed_tokens.weight_merged_0_"


def trim(encoder: Path, decoder: Path, folder: Path) -> tuple[list[Path], NDArray[np.uint8]]:
    """Writes the encoder, the decoder and its vocabulary into the folder.

    The last two share a `table` of 19 MB with a row for each token, so it is an input of both.
    """
    whole = onnx.load(decoder)
    files = [folder / f"{name}.onnx" for name in ("encoder", "decoder", "vocabulary")]
    models = _short(encoder), _one_pass(whole), _vocabulary(whole)
    for model, file in zip(models, files, strict=True):
        onnx.save(model, file)
    [table] = [each for each in whole.graph.initializer if each.name == f"{_TABLE}quantized"]
    return files, numpy_helper.to_array(table)


def _short(path: Path) -> onnx.ModelProto:
    """An encoder for any length of sound, where the export pads all of it to 30 s."""
    model = onnx.load(path)
    graph = model.graph
    nodes = []
    for node in graph.node:
        if node.op_type == "Add" and node.input[1] == "embed_positions.weight":
            nodes += [
                helper.make_node("Shape", [node.input[0]], ["frames_shape"]),
                helper.make_node("Gather", ["frames_shape", "one"], ["frames"]),
                helper.make_node("Slice", [node.input[1], "zero", "frames"], ["positions"]),
            ]
            node.input[1] = "positions"
        nodes.append(node)
    weights = [*graph.initializer]
    weights += [numpy_helper.from_array(np.array([0], np.int64), "zero")]
    weights += [numpy_helper.from_array(np.array([1], np.int64), "one")]
    middle = [f"/layers.{layer}/Add_1_output_0" for layer in _MIDDLE_LAYERS]
    nodes.append(helper.make_node("Concat", middle, ["middle"], axis=2))
    inputs = {"input_features": TensorProto.FLOAT}
    return _build(model, nodes, weights, inputs, ["last_hidden_state", "middle"])


def _one_pass(model: onnx.ModelProto) -> onnx.ModelProto:
    """The decoder without its cache, and without the costly step from states to words."""
    graph = model.graph
    [choice] = [node for node in graph.node if node.op_type == "If"]
    [branch] = [option.g for option in choice.attribute if option.name == "else_branch"]
    nodes = [node for node in graph.node if node.op_type != "If"] + [*branch.node]
    [projection] = [node for node in nodes if node.output[0] == "logits"]
    nodes.append(helper.make_node("Identity", [projection.input[0]], ["states"]))
    for node in nodes:
        node.input[:] = ["table" if name == f"{_TABLE}quantized" else name for name in node.input]
    inputs = {
        "input_ids": TensorProto.INT64,
        "encoder_hidden_states": TensorProto.FLOAT,
        "table": TensorProto.UINT8,
    }
    return _build(model, nodes, graph.initializer, inputs, ["states"])


def _vocabulary(model: onnx.ModelProto) -> onnx.ModelProto:
    """States to logits, with the weights left in 8 bits: a quarter of the memory to read."""
    scale, zero = f"{_TABLE}scale", f"{_TABLE}zero_point"
    nodes = [
        helper.make_node("Transpose", ["states"], ["columns"]),
        helper.make_node("DynamicQuantizeLinear", ["columns"], ["bytes", "step", "middle"]),
        helper.make_node("MatMulInteger", ["table", "bytes", zero, "middle"], ["by_token"]),
        helper.make_node("Transpose", ["by_token"], ["sums"]),
        helper.make_node("Cast", ["sums"], ["unscaled"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["step", scale], ["steps"]),
        helper.make_node("Mul", ["unscaled", "steps"], ["logits"]),
        helper.make_node("LogSoftmax", ["logits"], ["log_probabilities"], axis=1),
    ]
    inputs = {"states": TensorProto.FLOAT, "table": TensorProto.UINT8}
    return _build(model, nodes, model.graph.initializer, inputs, ["log_probabilities"])


def _build(
    like: onnx.ModelProto,
    nodes: list[onnx.NodeProto],
    weights: Iterable[TensorProto],
    inputs: Mapping[str, int],
    outputs: list[str],
) -> onnx.ModelProto:
    """A model of just those nodes and weights that the outputs need."""
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    graph = helper.make_graph(
        kept[::-1],
        "trimmed",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [weight for weight in weights if weight.name in needed],
    )
    return helper.make_model(graph, opset_imports=like.opset_import, ir_version=like.ir_version)
