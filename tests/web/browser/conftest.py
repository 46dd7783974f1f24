from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.live import shouts
from tests.waiting import PATIENCE_S
from tests.web.browser.room import chromium, room

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture
def browse():
    """Opens pages in one browser. An error in a script, or a request elsewhere, fails the test."""
    faults, browsers = [], []
    with ExitStack() as stack:

        def browse(url, *flags, size=(1280, 720)):
            if not browsers:
                browsers.append(stack.enter_context(chromium(*flags)))
            page = browsers[0].new_page(
                viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce"
            )
            page.set_default_timeout(PATIENCE_S * 1000)
            page.on("pageerror", faults.append)
            page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
            page.goto(url)
            return page

        yield browse
    assert faults == []


@pytest.fixture
def table():
    with room() as program:
        yield program


@pytest.fixture
def speech_model():
    return shouts.speech_model()
