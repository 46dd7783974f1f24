import pytest

from companion.errors import InputError
from companion.hearing import load_model
from companion.training.hearing.rooms import Room


@pytest.fixture(scope="session")
def model():
    try:
        return load_model()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def room():
    return Room(seed=7)
