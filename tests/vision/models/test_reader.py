import shutil

import numpy as np
import onnx
import pytest
from onnx.numpy_helper import to_array

from companion.errors import InputError
from companion.resources import MODELS
from companion.vision.reading.recogniser import Recogniser


@pytest.mark.parametrize("name", ["finder", "backs", "reader", "pips"])
def test_no_sum_of_two_products_overflows_on_a_processor_without_vnni(name):
    graph = onnx.load(MODELS / f"{name}.onnx").graph
    weights = [to_array(each) for each in graph.initializer if each.data_type == each.INT8]
    assert 2 * 255 * max(np.abs(each.astype(int)).max() for each in weights) < 2**15


def test_another_model_in_the_readers_place_is_refused(tmp_path):
    folder = shutil.copytree(MODELS, tmp_path / "models")
    shutil.copy(folder / "backs.onnx", folder / "reader.onnx")
    with pytest.raises(InputError, match=r"wrong reader\.onnx"):
        Recogniser.load(folder)
