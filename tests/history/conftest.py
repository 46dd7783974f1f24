import pytest

from companion.history import History


@pytest.fixture
def history(tmp_path):
    with History.open(tmp_path) as opened:
        yield opened
