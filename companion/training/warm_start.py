"""Each exported model has its float weights beside it, from which a later run can go on."""

import shutil
from pathlib import Path

import torch

from companion.errors import InputError
from companion.training.recipe import MODEL_NAMES

_START_FOLDER, _CHECKPOINT_FOLDER = "start", "checkpoints"


def keep_start(models: Path | None, runs: Path) -> bool:
    """Copy the weights to go on from into the run. Returns whether the run has any."""
    kept = runs / _START_FOLDER
    if models is not None and not kept.exists():
        files = [models / f"{name}.pt" for name in MODEL_NAMES]
        if missing := [file.name for file in files if not file.is_file()]:
            raise InputError(f"{models} has no {missing[0]}: name a folder that `train` wrote")
        if any(runs.glob(f"{_CHECKPOINT_FOLDER}/*.pt")):
            raise InputError(f"{runs} holds a run from nothing: name a new folder with --runs")
        try:
            kept.mkdir(parents=True)
            for file in files:
                shutil.copy(file, kept)
        except OSError as error:
            raise InputError(f"cannot write to {runs}: {error.strerror or error}") from None
    return kept.exists()


def start_file(runs: Path, model: str) -> Path:
    """It exists only if the run goes on from trained models."""
    return runs / _START_FOLDER / f"{model}.pt"


def checkpoint_file(runs: Path, name: str) -> Path:
    try:
        (runs / _CHECKPOINT_FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {runs}: {error.strerror or error}") from None
    return runs / _CHECKPOINT_FOLDER / f"{name}.pt"


def load_weights(model: torch.nn.Module, file: Path) -> None:
    try:
        model.load_state_dict(torch.load(file, "cpu", weights_only=True))
    except Exception:  # A strange file can raise anything.
        raise InputError(f"{file} does not hold the weights of this model") from None
