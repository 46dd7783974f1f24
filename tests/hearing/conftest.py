import pytest

from companion.training.hearing.rooms import Room
from tests.live.shouts import speech_model


@pytest.fixture(scope="session")
def model():
    return speech_model()


@pytest.fixture(scope="session")
def room():
    return Room(seed=7)
