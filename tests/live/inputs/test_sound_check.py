import numpy as np
import pytest

from companion.errors import InputError
from companion.game.calls import Call, Via
from companion.hearing import VoiceStore
from companion.hearing.audio.takes import Take
from companion.live.inputs.hearing_loop import Hearing, HearingLoop
from companion.live.inputs.sound_check import TAKES_WANTED, SoundCheck
from tests.live.shouts import speech_model
from tests.live.stand_ins import Clock
from tests.waiting import eventually

PLAYERS = ("Ann", "Bob")


class Table:
    def __init__(self, hearing_loop, data_dir):
        self.check, self.data_dir = SoundCheck(hearing_loop), data_dir
        self._hearing_loop, self._rng = hearing_loop, np.random.default_rng(0)

    def shouts(self, times=TAKES_WANTED):
        for _ in range(times):
            take = Take(self._rng.standard_normal((16_000, 1), np.float32))
            self._hearing_loop.enrolment.takes.append(take)
            self.check.hear(Call(0.0, self.check.shouting, Via.VOICE))

    def known(self, player):
        return self._hearing_loop.voice_store.voices.takes(player)

    def saved(self):
        store = VoiceStore(self.data_dir)
        store.open("James Bond")
        return {player: store.voices.count(player) for player in store.voices.players}


@pytest.fixture
def table(tmp_path):
    model = speech_model()
    hearing_loop = HearingLoop(Clock(), print, lambda progress: model, tmp_path / "data")
    hearing_loop.start()
    eventually(lambda: hearing_loop.state is Hearing.READY)
    table = Table(hearing_loop, tmp_path / "data")
    table.check.begin(PLAYERS)
    yield table
    hearing_loop.close()


def test_again_and_then_skip_keeps_the_learnt_voice(table):
    table.shouts(2 * TAKES_WANTED)
    learnt = table.known("Ann")
    table.check.begin(PLAYERS, again="Ann")
    table.shouts(1)
    assert table.check.takes("Ann") == 1
    table.check.end()
    assert (table.known("Ann"), table.check.takes("Ann")) == (learnt, TAKES_WANTED)
    assert table.saved() == dict.fromkeys(PLAYERS, TAKES_WANTED)


def test_again_replaces_the_voice_once_it_is_complete(table):
    table.shouts(2 * TAKES_WANTED)
    learnt = table.known("Ann")
    table.check.begin(PLAYERS, again="Ann")
    table.shouts()
    assert not set(learnt) & set(table.known("Ann"))
    assert table.saved() == dict.fromkeys(PLAYERS, TAKES_WANTED)


def test_deleted_voices_do_not_come_back_with_the_next_save(table):
    table.shouts(2 * TAKES_WANTED)
    table.check.forget_voices()
    assert table.saved() == {}
    table.check.begin(PLAYERS)
    table.shouts()
    assert table.saved() == {"Ann": TAKES_WANTED}


def test_a_voice_that_cannot_be_saved_still_serves_for_the_evening(table):
    table.data_dir.touch()
    with pytest.raises(InputError, match="Could not save"):
        table.shouts()
    assert (len(table.known("Ann")), table.check.shouting) == (TAKES_WANTED, "Bob")
