import json

import numpy as np
import pytest

from companion.errors import InputError
from companion.hearing import first_caller
from companion.hearing.speakers.store import (
    FILE_NAME,
    FORMAT_VERSION,
    delete_voices,
    load_voices,
    save_voices,
)
from companion.training.hearing.rooms import STEREO
from tests.hearing.table import enrolled, hear, record, shout


@pytest.fixture
def data_dir(tmp_path, room):
    save_voices(enrolled(room, ("Ann", "Bob"), STEREO), tmp_path / "new")
    return tmp_path / "new"


def test_saved_voices_still_name_their_players_but_forget_their_seats(model, room, data_dir):
    voices = load_voices(data_dir)
    assert first_caller(hear(model, record(room, shout("Ann", 0.5)), voices=voices)) == "Ann"
    assert [take.lag for take in voices.takes("Ann")] == [None] * 3


def test_voices_belong_to_the_phrase_that_was_shouted(data_dir):
    assert load_voices(data_dir, "james bond!").players == ["Ann", "Bob"]
    assert load_voices(data_dir, "Atlantis").players == []


def test_deleting_voices_leaves_no_trace(data_dir):
    delete_voices(data_dir)
    assert list(data_dir.iterdir()) == []
    assert load_voices(data_dir).players == []


@pytest.mark.parametrize("kept", [0, 10, 5000])
def test_a_damaged_file_is_named(data_dir, kept):
    path = data_dir / FILE_NAME
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="cannot be read"):
        load_voices(data_dir)


def test_a_newer_format_is_not_guessed_at(tmp_path):
    np.savez(tmp_path / FILE_NAME, index=json.dumps({"version": FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="newer version"):
        load_voices(tmp_path)
