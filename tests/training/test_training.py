"""A tiny training and export. These need the train extra."""

import json
import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

from companion.media.pictures import save_picture
from companion.resources import DATASETS, MODELS
from companion.training import yolo
from companion.training.recipe import Recipe
from companion.vision.models.crops import levelled
from companion.vision.models.runtime import Network
from tests.scenes import Scene

pytestmark = pytest.mark.training


def companion(*words):
    command = [sys.executable, "-m", "companion", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    recipe = re.sub(r"(epochs|rounds) = \d+", r"\1 = 2", (DATASETS / "recipe.toml").read_text())
    (folder / "recipe.toml").write_text(recipe)
    done = companion("train", "--recipe", folder / "recipe.toml", "--scenes", 32, "--runs", folder)
    assert done.returncode == 0, done.stderr[-3000:]
    return folder


@pytest.fixture
def photo(tmp_path):
    scene = Scene()
    save_picture(tmp_path / "table.jpg", scene.photo(scene.up("7C 7D 7H 7S")))
    return tmp_path / "table.jpg"


def example(runs, name):
    if name == "reader":
        return levelled(np.load(min((runs / "data" / "crops" / "val").iterdir()))["crops"])
    data = "wide-data" if name == "backs" else "data"
    tile = cv2.imread(str(min((runs / data / "images" / "val").iterdir())))
    return cv2.dnn.blobFromImage(tile[:256], 1 / 255, swapRB=True)


@pytest.mark.parametrize("name", ["finder", "backs", "reader"])
def test_the_export_agrees_with_ultralytics(runs, name):
    yolo.prepare("This test")
    import torch
    from ultralytics import YOLO

    batch = example(runs, name)
    checkpoint = runs / name / "weights" / "last.pt"
    with torch.no_grad():
        expected = YOLO(checkpoint).model.eval()(torch.from_numpy(batch))[0].numpy()
    assert Network(checkpoint.with_suffix(".onnx"))(batch) == pytest.approx(expected, abs=0.01)
    quantised = Network(runs / "models" / f"{name}.onnx")(batch)
    assert np.abs(quantised - expected).mean() < (0.002 if name == "reader" else 0.5)


@pytest.mark.parametrize("name", ["finder", "backs", "reader"])
def test_a_run_can_go_on_from_exactly_what_the_shipped_models_know(runs, name):
    yolo.prepare("This test")
    import torch
    from ultralytics import YOLO

    from companion.training.warm_start import load_weights

    batch, model = example(runs, name), YOLO(runs / name / "weights" / "last.pt").model
    load_weights(model, runs / "models" / f"{name}.pt")
    load_weights(model, MODELS / f"{name}.pt")
    with torch.no_grad():
        restored = model.eval()(torch.from_numpy(batch))[0].numpy()
    shipped = Network(MODELS / f"{name}.onnx")(batch)
    assert np.abs(restored - shipped).mean() < (0.002 if name == "reader" else 1.0)


def test_the_exported_mask_agrees_with_torch(runs):
    import torch

    from companion.training.mask import load_mask

    rng = np.random.default_rng(0)
    picture, bare = (rng.integers(0, 256, s, np.uint8) for s in [(1, 96, 160, 3), (1, 24, 40, 4)])
    network = load_mask(runs / "mask-in-rooms" / "weights" / "last.pt", Recipe.load().mask)
    with torch.no_grad():
        expected = network(torch.from_numpy(picture), torch.from_numpy(bare)).numpy()
    assert Network(runs / "models" / "mask.onnx")(picture, bare) == pytest.approx(
        expected, abs=0.01
    )


def test_apples_gpu_is_taken_by_default(monkeypatch):
    yolo.prepare("This test")
    import torch

    from companion.training import fit

    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert fit.chosen_device(None) == ("mps", "mps")


def test_newly_trained_models_can_be_used(runs, photo):
    done = companion("read", photo, "--model", runs / "models", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["file"] == str(photo)


def test_a_checkpoint_is_taken_only_if_it_detects_the_52_cards(runs, photo, tmp_path):
    yolo.prepare("This test")
    import torch
    from ultralytics.nn.tasks import DetectionModel

    model = DetectionModel("yolo26n.yaml", nc=52, verbose=False)
    ranks = ("A", *range(2, 11), "J", "Q", "K")
    model.names = dict(enumerate(f"{rank}{suit}" for rank in ranks for suit in "shdc"))
    torch.save({"model": model, "train_args": {"imgsz": 640}}, tmp_path / "own.pt")
    done = companion("read", photo, "--model", tmp_path / "own.pt", "--json")
    assert (done.returncode, json.loads(done.stdout)["cards"]) == (0, [])

    refused = companion("read", photo, "--model", runs / "finder" / "weights" / "last.pt")
    assert refused.returncode == 2
    [line] = refused.stderr.splitlines()
    assert "not a detector of the 52 cards" in line
