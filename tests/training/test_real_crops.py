import json
from dataclasses import replace

import numpy as np

from companion.media.pictures import save_picture
from companion.resources import MODELS
from companion.simulation.art.paint import project
from companion.simulation.art.photos import photos_with_boxes
from companion.simulation.scenes.layouts import footprint
from companion.training.dataset import DataSet
from companion.training.real_crops import write_real_crops
from companion.training.recipe import Recipe
from companion.vision.models.classes import READER_CLASSES
from tests.scenes import Scene


def test_a_photos_indices_are_taught_as_the_cards_that_its_boxes_name(tmp_path):
    scene = Scene(size_wh=(1280, 720))
    laid = {"7H": scene.up("7H", -2, 0, angle=0.5), "KS": scene.up("KS", 2, 0, angle=2)}
    save_picture(tmp_path / "a.jpg", scene.photo(*laid.values()))
    corners = {name: project(scene.setting.view, footprint(p.poses)) for name, p in laid.items()}
    boxes = [
        {"card": name, "kind": "card", "xyxy": [*points.min(axis=0), *points.max(axis=0)]}
        for name, points in corners.items()
    ]
    (tmp_path / "labels.json").write_text(json.dumps({"images": {"a.jpg": {"boxes": boxes}}}))
    [photo] = photos_with_boxes(tmp_path)
    suitless = replace(photo, cards=(None, photo.cards[0]))
    data = DataSet(tmp_path / "data", Recipe.load(), None, seed=0)
    write_real_crops([photo, suitless], MODELS / "finder.onnx", data)
    taught = np.load(data.folder / "crops" / "train" / "real.npz")["classes"]
    assert {READER_CLASSES[n] for n in taught} - {"not-an-index"} == {"7H", "KS"}
