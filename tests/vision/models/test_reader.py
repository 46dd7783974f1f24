import shutil

import numpy as np
import onnx
import pytest
from onnx.numpy_helper import to_array

from companion.errors import InputError
from companion.resources import MODELS
from companion.simulation.scenes.cameras import Viewpoint
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.surfaces import Surfaces
from companion.vision.reading.table_reader import TableReader
from tests.scenes import Scene, shipped_reader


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


FAR_CARDS = ["3H", "4D", "5H", "6D", "7H", "8D", "9H", "10D"]


@pytest.fixture(scope="module")
def photo():
    scene = Scene(size_wh=(1280, 720), viewpoint=Viewpoint.AT_70)
    near = [scene.up("KC KD KH KS", -2, 2.1), scene.up("QC QD QH QS", 2, 2.1)]
    return scene.photo(*near, *(scene.up(name, n - 3.5, -0.5) for n, name in enumerate(FAR_CARDS)))


def test_a_card_too_far_off_for_its_index_is_read_by_its_pips(photo, monkeypatch):
    def read():
        cards = (seen.card for pile in shipped_reader().read(photo).piles for seen in pile.cards)
        return {str(card) for card in cards if card.rank.value not in "QK"}

    with_pips = read()
    monkeypatch.setattr("companion.vision.models.spotter._FAR_INDEX_PX", 0)
    assert read() < with_pips <= set(FAR_CARDS)


def test_the_first_look_at_a_part_of_a_frame_reads_the_pips_too(photo, monkeypatch):
    reader = TableReader(shipped_reader(), (1280, 720), KnownDeck())
    surfaces = Surfaces.of(photo, shipped_reader().mask)
    reader.read(photo, surfaces)

    def read():
        found = reader.read_region(photo, (0, 0, 1280, 720), surfaces, surfaces.cards, looks=0)
        return sum(c.confidence > 0.9 and str(c.card) in FAR_CARDS for c in found.corners)

    with_pips = read()
    monkeypatch.setattr("companion.vision.models.spotter._FAR_INDEX_PX", 0)
    assert read() < with_pips
