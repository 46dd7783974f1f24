import pytest

from companion.history import History
from companion.live.session import Session
from companion.web.archive import Archive
from tests.live.stand_ins import Clock, Table


@pytest.fixture
def history():
    with History.in_memory() as history:
        yield history


@pytest.fixture
def open_table(history):
    """Each table that it opens is a fresh run of the program, on the same history."""
    with Archive(history) as archive:

        def open_table():
            clock = Clock()
            return Table(Session(clock, archive), clock)

        yield open_table


@pytest.fixture
def table(open_table):
    return open_table()
