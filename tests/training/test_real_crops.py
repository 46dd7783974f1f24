import json
import shutil
from collections import Counter

from companion.media.pictures import save_picture
from companion.simulation.art.paint import project
from companion.simulation.scenes.layouts import footprint
from companion.training.lessons import Course, Lesson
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
    suitless = [{"kind": "card", "xyxy": boxes[0]["xyxy"]}, boxes[1] | {"card": "7H"}]
    shutil.copy(tmp_path / "a.jpg", tmp_path / "b.jpg")
    images = {"a.jpg": {"boxes": boxes}, "b.jpg": {"boxes": suitless}}
    (tmp_path / "labels.json").write_text(json.dumps({"images": images}))
    drawn, both = (
        Course(Lesson.INDICES, Recipe.load(), None, photos, seed=0, scenes=2).round(0)["reader"][1]
        for photos in (None, tmp_path)
    )
    taught = Counter(both.tolist()) - Counter(drawn.tolist())
    assert {READER_CLASSES[n] for n in taught} - {"not-an-index"} == {"7H", "KS"}
