from itertools import count

import pytest

from companion.history import History
from companion.history.archive import Archive
from companion.live.session import Session
from tests.live.stand_ins import Clock, Table


@pytest.fixture
def history():
    with History.in_memory() as history:
        yield history


@pytest.fixture
def archive(history):
    with Archive(history) as archive:
        yield archive


@pytest.fixture
def open_table(archive):
    """Each table that it opens is a fresh run of the program, on the same history."""
    starts = count(100.0, 37.0)

    def open_table(recorder=None):
        clock = Clock(next(starts))
        return Table(Session(clock, archive, recorder=recorder), clock)

    return open_table


@pytest.fixture
def table(open_table):
    return open_table()
