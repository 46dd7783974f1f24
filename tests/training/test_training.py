"""A tiny training and export. These need the train extra."""

import json
import subprocess
import sys
from functools import cache

import cv2
import numpy as np
import pytest

from companion.media.pictures import save_picture
from companion.resources import MODELS
from companion.training import yolo
from companion.training.lessons import CROP_STEP, Course, Lesson
from companion.training.recipe import Recipe
from companion.vision.models.runtime import Network
from tests.scenes import Scene

pytestmark = pytest.mark.training


def companion(*words):
    command = [sys.executable, "-m", "companion", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def train(runs, *more):
    recipe = runs.parent / "recipe.toml"
    short = (f"[{name}]\nepochs = 1\nkept = 64\n" for name in Recipe.load().schedules)
    recipe.write_text("".join(short))
    return companion("train", "--recipe", recipe, "--scenes", 8, "--runs", runs, *more)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training") / "runs"
    done = train(folder)
    assert done.returncode == 0, done.stderr[-3000:]
    return folder


@pytest.fixture
def photo(tmp_path):
    scene = Scene()
    save_picture(tmp_path / "table.jpg", scene.photo(scene.up("7C 7D 7H 7S")))
    return tmp_path / "table.jpg"


@cache
def examples(lesson):
    return Course(lesson, Recipe.load(), None, None, seed=1, scenes=40).validation()


def pupil(name, models):
    yolo.prepare("This test")
    from companion.training.pupils import PUPILS
    from companion.training.warm_start import load_weights

    loaded = PUPILS[name](fresh=False)
    load_weights(loaded.network.eval(), models / f"{name}.pt")
    return loaded


@pytest.mark.parametrize("shipped", [False, True])
@pytest.mark.parametrize(
    ("lesson", "name", "most"),
    [
        (Lesson.INDICES, "finder", (0.5, 1.0)),
        (Lesson.INDICES, "reader", (0.002, 0.002)),
        (Lesson.INDICES, "pips", (0.002, 0.002)),
        (Lesson.PILES, "backs", (0.5, 1.0)),
        (Lesson.SURFACES, "mask", (0.001, 0.001)),
    ],
)
def test_each_export_agrees_with_the_float_weights_beside_it(runs, shipped, lesson, name, most):
    import torch

    models = MODELS if shipped else runs / "models"
    pictures, *rest = examples(lesson)[name]
    if name == "mask":
        inputs = [pictures[:1], rest[0][:1]]
    elif name in ("reader", "pips"):
        inputs = [pictures * CROP_STEP]
    else:
        inputs = [cv2.dnn.blobFromImage(pictures[0], 1 / 255, swapRB=True)]
    with torch.no_grad():
        expected = pupil(name, models).network(*map(torch.from_numpy, inputs))[0].numpy()
    given = [pictures[:1]] if name in ("finder", "backs") else inputs
    difference = np.abs(Network(models / f"{name}.onnx")(*given) - expected).mean()
    assert difference < most[shipped]


@pytest.mark.parametrize("seed", range(8))
def test_labels_follow_what_they_mark_when_a_tile_is_turned(seed):
    import torch

    from companion.training.varying import turned

    torch.manual_seed(seed)
    pictures = torch.zeros(1, 3, 100, 100)
    pictures[0, 0, 20:30, 50:80] = pictures[0, 1, 68:72, 28:32] = 1
    labels = torch.tensor([[[0, 0.65, 0.25, 0.3, 0.1, 0.3, 0.7, 2]]])
    [(box, dot, _)], [[label]] = turned(pictures, labels, may_mirror=True)
    box, dot = ((each > 0.5).nonzero().flip(1) + 0.5 for each in (box, dot))
    seen = [*box.mean(0), *(box.amax(0) - box.amin(0) + 1), *dot.mean(0)]
    assert np.array(seen) == pytest.approx(label[1:7].numpy() * 100, abs=1.1)


def test_a_run_goes_on_only_with_its_own_seed(runs):
    done = train(runs, "--seed", 1)
    assert done.returncode == 2
    assert "holds a run with another seed" in done.stderr


def test_a_stopped_run_goes_on_from_its_checkpoint(runs):
    yolo.prepare("This test")
    import torch

    from companion.training.fit import fit

    course = Course(Lesson.SPARSE, Recipe.load(), None, None, seed=0, scenes=8)
    restored = fit(course, runs, torch.device("cpu"))["backs"].network.state_dict()
    exported = pupil("backs", runs / "models").network.state_dict()
    assert all(torch.equal(restored[name], weights) for name, weights in exported.items())


def test_apples_gpu_is_taken_by_default(monkeypatch):
    yolo.prepare("This test")
    import torch

    from companion.training import fit

    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert fit.chosen_device(None) == torch.device("mps")


def test_newly_trained_models_can_be_used(runs, photo):
    done = companion("read", photo, "--model", runs / "models", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["file"] == str(photo)


def test_a_checkpoint_is_taken_only_if_it_detects_the_52_cards(photo, tmp_path):
    yolo.prepare("This test")
    import torch
    from ultralytics.nn.tasks import DetectionModel

    model = DetectionModel("yolo26n.yaml", nc=52, verbose=False)
    ranks = ("A", *range(2, 11), "J", "Q", "K")
    model.names = dict(enumerate(f"{rank}{suit}" for rank in ranks for suit in "shdc"))
    torch.save({"model": model, "train_args": {"imgsz": 640}}, tmp_path / "own.pt")
    done = companion("read", photo, "--model", tmp_path / "own.pt", "--json")
    assert (done.returncode, json.loads(done.stdout)["cards"]) == (0, [])

    torch.save({"model": pupil("finder", MODELS).network, "train_args": {}}, tmp_path / "pose.pt")
    refused = companion("read", photo, "--model", tmp_path / "pose.pt")
    assert refused.returncode == 2
    [line] = refused.stderr.splitlines()
    assert "not a detector of the 52 cards" in line
