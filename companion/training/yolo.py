"""Makes Ultralytics safe to import: `prepare()` comes first, wherever it is used."""

import os
from importlib.util import find_spec

from platformdirs import user_cache_path

from companion.errors import InputError


def is_installed() -> bool:
    return find_spec("ultralytics") is not None


def prepare(job: str) -> None:
    """Keep Ultralytics off the network and out of the user's own settings for it."""
    if not is_installed():
        raise InputError(f'{job} needs the train extra: in the checkout, pip install ".[train]"')
    settings = user_cache_path("james-bond-companion", appauthor=False) / "yolo"
    (settings / "Ultralytics").mkdir(parents=True, exist_ok=True)
    # It fetches this font for its plots, even offline, unless the file exists. No plots are made.
    (settings / "Ultralytics" / "Arial.ttf").touch()
    os.environ["YOLO_CONFIG_DIR"] = str(settings)
