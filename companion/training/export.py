"""Exports trained networks to ONNX. Call `yolo.prepare` before importing."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import onnx
import onnxslim  # type: ignore[import-untyped]
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from ultralytics import YOLO
from ultralytics.nn.tasks import guess_model_task

from companion.training.lessons import CROP_STEP, Examples

# The rest of what Ultralytics records names the machine and the folders that it was trained in.
_KEPT_METADATA = ("author", "license", "version", "task", "stride", "names", "kpt_shape")
_CALIBRATION_TILES = 192
_CALIBRATION_CROPS = 2048


def export(name: str, network: Any, examples: Examples, folder: Path) -> None:
    """With its float weights beside it. The examples show the range of each layer's numbers."""
    target, pictures = folder / f"{name}.onnx", examples[0]
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), target.with_suffix(".pt"))
    if name == "mask":
        _export_mask(network, examples, target)
    elif name in ("reader", "pips"):
        _export_yolo(network, [pictures[:_CALIBRATION_CROPS] * CROP_STEP], target)
    else:
        # With a white tile among them, one step of the input is one grey level.
        tiles = [*pictures[:_CALIBRATION_TILES], np.full_like(pictures[0], 255)]
        _export_yolo(
            network, [cv2.dnn.blobFromImage(t, 1 / 255, swapRB=True) for t in tiles], target
        )
        _take_pictures(target)


def _export_mask(network: Any, examples: Examples, target: Path) -> None:
    """As floats: its depthwise layers gain little from int8, and lose much."""
    torch.onnx.export(
        network,
        tuple(torch.from_numpy(each[:1]) for each in examples[:2]),
        target,
        input_names=["picture", "bare"],
        output_names=["surfaces"],
        dynamic_axes={"picture": {1: "height", 2: "width"}, "bare": {1: "rows", 2: "columns"}},
        opset_version=17,
        dynamo=False,
    )
    onnx.save(onnxslim.slim(onnx.load(target)), target)


def _export_yolo(network: Any, batches: list[NDArray[Any]], target: Path) -> None:
    with TemporaryDirectory() as folder:
        saved = {"model": network, "train_args": {"task": guess_model_task(network)}}
        torch.save(saved, checkpoint := Path(folder, "model.pt"))
        size_hw = batches[0].shape[2:]
        floats = YOLO(checkpoint).export(format="onnx", imgsz=size_hw, dynamic=True, device="cpu")
        _to_int8(Path(floats), batches, target)


class _Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Iterable[NDArray[Any]]) -> None:
        self._feeds = ({"images": batch} for batch in batches)

    def get_next(self) -> dict[str, NDArray[Any]] | None:
        return next(self._feeds, None)


def _to_int8(source: Path, batches: Iterable[NDArray[Any]], target: Path) -> None:
    """Quantise up to each last ReLU. What decodes coordinates and chances stays float."""
    nodes = onnx.load(source).graph.node
    needed, body = {node.output[0] for node in nodes if node.op_type == "Relu"}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            body.append(node.name)
    quantize_static(
        source,
        target,
        _Calibration(batches),
        quant_format=QuantFormat.QOperator,
        nodes_to_quantize=body,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Seven-bit weights cannot overflow on x86 processors that lack VNNI.
        reduce_range=True,
    )
    model = onnx.load(target)
    kept = {entry.key: entry.value for entry in model.metadata_props if entry.key in _KEPT_METADATA}
    onnx.helper.set_model_props(model, kept)
    onnx.save(model, target)


def _take_pictures(file: Path) -> None:
    """Make an int8 model take BGR pictures as they are, which spares it a trip through floats."""
    model = onnx.load(file)
    graph = model.graph
    [rounding] = (node for node in graph.node if "images" in node.input)
    [planes] = rounding.output
    [first] = (node for node in graph.node if planes in node.input)
    [weights] = (each for each in graph.initializer if each.name == first.input[3])
    for_bgr = onnx.numpy_helper.to_array(weights)[:, ::-1]
    weights.CopyFrom(onnx.numpy_helper.from_array(for_bgr, weights.name))
    rounding.CopyFrom(onnx.helper.make_node("Transpose", ["pictures"], [planes], perm=(0, 3, 1, 2)))
    shape = "batch", "height", "width", 3
    graph.input[0].CopyFrom(
        onnx.helper.make_tensor_value_info("pictures", onnx.TensorProto.UINT8, shape)
    )
    onnx.save(model, file)
