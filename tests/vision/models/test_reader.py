import shutil

import numpy as np
import onnx
import pytest
from onnx.numpy_helper import from_array, to_array

from companion.errors import InputError
from companion.resources import MODELS
from companion.vision.models.classes import READER_CLASSES
from companion.vision.reading.recogniser import Recogniser
from tests.scenes import Scene, summary


@pytest.mark.parametrize("name", ["finder", "backs", "reader"])
def test_no_sum_of_two_products_overflows_on_a_processor_without_vnni(name):
    graph = onnx.load(MODELS / f"{name}.onnx").graph
    weights = [to_array(each) for each in graph.initializer if each.data_type == each.INT8]
    assert 2 * 255 * max(np.abs(each.astype(int)).max() for each in weights) < 2**15


def test_a_folder_whose_reader_knows_only_english_cards_still_works(tmp_path):
    folder = shutil.copytree(MODELS, tmp_path / "models")
    model, kept = onnx.load(folder / "reader.onnx"), [*range(52), -2, -1]
    for each in model.graph.initializer:
        if ".linear." in each.name:
            each.CopyFrom(from_array(to_array(each)[kept], each.name))
    del model.graph.value_info[:]
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = len(kept)
    names = dict(enumerate(READER_CLASSES[n] for n in kept))
    onnx.helper.set_model_props(model, {"names": str(names)})
    onnx.save(model, folder / "reader.onnx")
    scene = Scene()
    reading = Recogniser.load(folder).read(scene.photo(scene.up("QC QD QH QS")))
    assert summary(reading.piles) == [("four-of-a-kind", "QC QD QH QS")]


def test_another_model_in_the_readers_place_is_refused(tmp_path):
    folder = shutil.copytree(MODELS, tmp_path / "models")
    shutil.copy(folder / "backs.onnx", folder / "reader.onnx")
    with pytest.raises(InputError, match=r"wrong reader\.onnx"):
        Recogniser.load(folder)
