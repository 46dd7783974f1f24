"""The door to Ultralytics: `prepare` comes before any import of it."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from companion.errors import InputError


def is_installed() -> bool:
    return find_spec("ultralytics") is not None


def prepare(job: str) -> None:
    """Keep Ultralytics off the network and out of the user's own settings for it."""
    if not is_installed():
        raise InputError(f'{job} needs the train extra: in the checkout, pip install ".[train]"')
    # It fetches this font for its plots, even offline, unless the file exists. No plots are made.
    (_cache("Ultralytics") / "Arial.ttf").touch()
    os.environ["YOLO_CONFIG_DIR"] = str(_cache("Ultralytics").parent)


def as_onnx(checkpoint: Path) -> Path:
    """A user's .pt model, exported once and kept."""
    try:
        with checkpoint.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read the model {checkpoint}: {error.strerror}") from None
    target = _cache(digest[:16]) / f"{checkpoint.stem}.onnx"
    return _made_apart("A .pt model", _export_checkpoint, checkpoint, target)


def stock_yolo26n() -> Path:
    """Stock YOLO26n for whole 1080p frames, untrained: its speed does not depend on its weights."""
    target = _cache("baseline") / "yolo26n.onnx"
    return _made_apart("The baseline", _export_stock, Path("yolo26n.yaml"), target)


def _cache(name: str) -> Path:
    folder = user_cache_path("james-bond-companion", appauthor=False) / "yolo" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _made_apart(job: str, export: Callable[[Path, Path], str], source: Path, target: Path) -> Path:
    """In another process, since importing Ultralytics changes threads and patches Pillow."""
    if not target.exists():
        prepare(job)
        with TemporaryDirectory(dir=target.parent) as folder:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                exported = pool.submit(export, source, Path(folder)).result()
            Path(exported).replace(target)
    return target


def _export_checkpoint(checkpoint: Path, folder: Path) -> str:
    with redirect_stdout(sys.stderr):
        os.environ["YOLO_VERBOSE"] = "false"
        from ultralytics import YOLO

        try:
            return str(YOLO(shutil.copy(checkpoint, folder / "model.pt")).export(format="onnx"))
        except Exception:  # Unpickling a strange file can raise anything.
            raise InputError(f"{checkpoint} is not an Ultralytics model") from None


def _export_stock(definition: Path, folder: Path) -> str:
    with redirect_stdout(sys.stderr):
        os.environ["YOLO_VERBOSE"] = "false"
        os.chdir(folder)
        import torch
        from ultralytics import YOLO

        model = YOLO(definition)
        layers: Any = model.model
        # Fresh layers fade a signal into denormal numbers, which would slow the baseline unfairly.
        with torch.no_grad():
            for _ in range(60):
                layers.train()(torch.rand(2, 3, 128, 128))
        return str(folder / model.export(format="onnx", imgsz=(1088, 1920)))
