"""Trains the models on written data sets. Call `yolo.prepare` before importing."""

from pathlib import Path
from typing import Any

import torch
from ultralytics.utils.torch_utils import select_device

from companion.errors import InputError
from companion.resources import MODELS
from companion.training.dataset import DataSet
from companion.training.recipe import Schedule
from companion.training.trainers import BacksTrainer, FinderTrainer, ReaderTrainer
from companion.vision.models.crops import CROP_WH

# The generator has already turned, lit and blurred every tile. A flip would turn a 2 into nonsense.
_NO_AUGMENTATION = dict.fromkeys(
    ("mosaic", "fliplr", "translate", "scale", "hsv_h", "hsv_s", "hsv_v", "close_mosaic"), 0
)


def chosen_device(device: str | None) -> tuple[str, str]:
    """As Ultralytics names it, and as torch does. By itself, Ultralytics ignores Apple's GPU."""
    device = device or ("mps" if torch.backends.mps.is_available() else "")
    try:
        return device, str(select_device(device, verbose=False))
    except (ValueError, RuntimeError):
        raise InputError(f"this machine has no device {device!r}: try --device cpu") from None


def fit_finder(data: DataSet, runs: Path, device: str | None) -> Path:
    settings = {
        **_on_tiles(data),
        "box": 3.0,
        "cls": 1.5,
        "pose": 6.0,
        "kobj": 0.0,
        "model": str(MODELS / "finder.yaml"),
    }
    return _fit(FinderTrainer, settings, data.recipe.finder, data.seed, runs / "finder", device)


def fit_backs(data: DataSet, runs: Path, device: str | None) -> Path:
    settings = {
        **_on_tiles(data),
        "box": 2.5,
        "cls": 1.5,
        "model": str(MODELS / "backs.yaml"),
    }
    return _fit(BacksTrainer, settings, data.recipe.backs, data.seed, runs / "backs", device)


def fit_reader(data: DataSet, runs: Path, device: str | None) -> Path:
    settings = {
        "data": str(data.folder / "crops"),
        "imgsz": 2 * min(CROP_WH),  # Unused, but the trainer checks it.
        "close_mosaic": 0,
        "model": str(MODELS / "reader.yaml"),
    }
    return _fit(ReaderTrainer, settings, data.recipe.reader, data.seed, runs / "reader", device)


def _on_tiles(data: DataSet) -> dict[str, Any]:
    return {**_NO_AUGMENTATION, "data": str(data.description), "imgsz": data.tiles.side_px}


def _fit(
    trainer: type[FinderTrainer | BacksTrainer | ReaderTrainer],
    settings: dict[str, Any],
    schedule: Schedule,
    seed: int,
    folder: Path,
    device: str | None,
) -> Path:
    """Returns the last checkpoint. An unfinished run goes on from where it stopped."""
    checkpoint = folder / "weights" / "last.pt"
    settings = settings | {
        "epochs": schedule.epochs,
        "batch": schedule.batch,
        "nbs": schedule.batch,
        "lr0": schedule.learning_rate,
        "lrf": 0.01,
        "cos_lr": True,
        "weight_decay": 0.03,
        "warmup_epochs": 0,  # The trainers do their own.
        "amp": False,  # Its check downloads a model.
        "plots": False,
        "seed": seed,
        "device": device,
        "save_dir": str(folder.resolve()),
    }
    if checkpoint.exists():
        if torch.load(checkpoint, "cpu", weights_only=False)["epoch"] + 1 >= schedule.epochs:
            return checkpoint
        settings["resume"] = str(checkpoint)
    trainer(overrides=settings).train()  # type: ignore[no-untyped-call]
    return checkpoint
