import shutil
from pathlib import Path

import huggingface_hub
import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper

from companion.errors import InputError
from companion.hearing.phrase import download, graphs
from companion.hearing.phrase.model import load_model, open_session

FILES = (download.TOKENIZER, download.ENCODER, download.DECODER)


def test_the_model_gives_the_same_answer_on_any_processor(model, tmp_path):
    """Unsigned weights give exact sums everywhere. Signed ones overflow on x86 without VNNI."""
    files = download.model_files(None, None)
    (_, signed, _), table = graphs.trim(files[download.ENCODER], files[download.DECODER], tmp_path)
    unsigned = onnx.load(signed)
    for weight in unsigned.graph.initializer:
        if weight.data_type == TensorProto.INT8:
            shifted = (numpy_helper.to_array(weight).astype(np.int16) + 128).astype(np.uint8)
            weight.CopyFrom(numpy_helper.from_array(shifted, weight.name))
    sound = model.encode(np.random.default_rng(0).standard_normal(16_000, np.float32))
    feed = {
        "input_ids": np.array([model.tokens(" James Bond")], np.int64),
        "encoder_hidden_states": sound.words[None],
        "table": table,
    }
    onnx.save(unsigned, tmp_path / "unsigned.onnx")
    [ours], [exact] = (
        open_session(graph).run(None, feed) for graph in (signed, tmp_path / "unsigned.onnx")
    )
    assert np.abs(ours - exact).mean() < 0.05


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """An empty cache, and no network."""
    monkeypatch.delenv(download.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return tmp_path / f"models--{download.REPOSITORY.replace('/', '--')}"


@pytest.mark.parametrize("commit", [download.REVISION, "a" * 40])
def test_a_copy_that_was_fetched_before_works_offline(offline, commit):
    (offline / "snapshots" / commit / "onnx").mkdir(parents=True)
    (offline / "refs").mkdir()
    (offline / "refs" / "main").write_text(commit)
    files = {name: offline / "snapshots" / commit / name for name in FILES}
    for path in files.values():
        path.touch()
    assert download.model_files(None, None) == files


def test_the_model_is_fetched_at_one_revision(offline, monkeypatch):
    def fetch(repository, name, revision, **options):
        return f"{revision}/{name}"

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    shares = []
    files = download.model_files(None, shares.append)
    assert files == {name: Path(download.REVISION, name) for name in FILES}
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_damaged_download_is_fetched_again(model, request, monkeypatch):
    """The stand-in keeps a file that it has unless it is forced, as the hub's client does."""
    sound = download.model_files(None, None)
    snapshot = request.getfixturevalue("offline") / "snapshots" / download.REVISION
    (snapshot / "onnx").mkdir(parents=True)
    for name in FILES:
        (snapshot / name).write_text("half a download")

    def fetch(repository, name, force_download=False, **options):
        return shutil.copyfile(sound[name], snapshot / name) if force_download else snapshot / name

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    assert load_model().tokens(" James Bond") == model.tokens(" James Bond")


def test_a_missing_download_is_told_from_a_broken_loader(offline, monkeypatch):
    with pytest.raises(download.NotDownloadedError, match="Go online once"):
        download.model_files(None, None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda: None)
    with pytest.raises(InputError, match="TypeError") as broken:
        download.model_files(None, None)
    assert not isinstance(broken.value, download.NotDownloadedError)
