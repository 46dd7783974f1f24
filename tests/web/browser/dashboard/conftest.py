import pytest

from tests.web.browser.dashboard.film import filmed_room


@pytest.fixture
def filmed():
    with filmed_room() as table:
        yield table
