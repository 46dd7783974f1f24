import pytest

from companion.hearing import Expect
from companion.hearing.phrase.leniency import Leniency
from companion.hearing.phrase.scoring import Score, Scorer
from companion.training.hearing.rooms import Shout
from tests.hearing.table import hear, record, says, shout


def blurred(evidence, clearance):
    return [Score(evidence, clearance, evidence, clearance, 0.0, joined_at=None, crowding=0.0)]


@pytest.fixture
def scorer(model):
    return Scorer(model, "James Bond")


@pytest.mark.parametrize("expected", Expect)
def test_a_blurred_shout_is_a_call_only_near_the_end(scorer, expected):
    scorer.expected = expected
    assert scorer.is_call(blurred(-1, -0.5), located=False) is (expected is Expect.NEAR)


def test_the_camera_adds_nothing_to_what_the_sound_check_already_forgives(scorer):
    scorer.expected, scorer.leniency = Expect.NEAR, Leniency(3, 4)
    assert not scorer.is_call(blurred(-1, -0.5), located=False)


@pytest.mark.parametrize("expected", [Expect.FAR, Expect.NEAR])
def test_a_clear_shout_counts_in_full_however_far_the_end_is(model, room, expected):
    [call] = hear(model, record(room, shout("Bob", 0.5)), expected=expected)
    assert not call.faint


@pytest.mark.parametrize("text", ["James gone!", "Jane Fonda!", "Chains on!"])
@pytest.mark.parametrize("player", ["Ann", "Bob"])
def test_a_rhyme_never_counts_against_a_player(model, room, player, text):
    calls = hear(model, record(room, shout(player, 0.5, text)), expected=Expect.NEAR)
    assert all(call.faint for call in calls)


def test_the_host_is_no_caller_even_when_it_names_a_player_who_sounds_like_one(model, room):
    line = "James Bond wins!"
    samples = record(room, shout("Ann", 0.5, line))
    assert hear(model, samples, expected=Expect.NEAR)
    assert hear(model, samples, expected=Expect.NEAR, host=line) == []


def test_a_shout_over_the_hosts_voice_is_heard(model, room):
    line = "James, fan your second pile."
    samples = record(room, Shout(says("Ann", line), 0, 0.3, gain_db=-6), shout("Bob", 1.1))
    [call] = hear(model, samples, expected=Expect.NEAR, host=line)
    assert call.at == pytest.approx(1.1, abs=0.3)
