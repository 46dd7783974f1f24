"""The phones' pages in WebKit, the engine of every browser on an iPhone."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.live.program import Program
from tests.waiting import eventually
from tests.web.browser.phones import LAYOUT_FAULTS, start

pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")),
    reason="WebKit needs Debian's webkit2gtk-driver, xvfb and xauth",
)


class WebKit:
    """The little of the WebDriver protocol that is needed here."""

    def __init__(self, url):
        session = Program(url).post("/session", capabilities={})["value"]["sessionId"]
        self._session = Program(f"{url}/session/{session}")

    def open(self, url):
        self._session.post("/url", url=url)

    def evaluate(self, expression):
        return self._session.post("/execute/sync", script=f"return {expression}", args=[])["value"]

    def shows(self, text):
        return eventually(lambda: text in self.evaluate("document.body.innerText"))

    def tap(self, selector):
        found = self._session.post("/element", using="css selector", value=selector)
        [element] = found["value"].values()
        self._session.post(f"/element/{element}/click")


@pytest.fixture
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    env = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}

    def is_up():
        with suppress(OSError):
            return Program(f"http://127.0.0.1:{port}").get("/status")

    with subprocess.Popen(command, env=env, start_new_session=True) as driver:
        try:
            eventually(is_up)
            yield WebKit(f"http://127.0.0.1:{port}")
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_in_webkit_a_phone_buzzes_and_wins_and_a_tablet_watches(webkit, table):
    table.post("/api/set-up", players=["Ann", "Bob"])
    offer = table.get("/api/phones")
    webkit.open(offer["seats"][0]["url"])
    eventually(lambda: table.state["phones"][0]["joined"])
    start(table)
    webkit.shows("Tap when all your piles are up.")
    assert webkit.evaluate(f"({LAYOUT_FAULTS})()") == []
    webkit.tap("#buzzer")
    [call] = eventually(lambda: table.state["calls"])
    assert (call["player"], call["via"]) == ("Ann", "buzzer")
    table.post("/api/correct", call=0, good=True)
    webkit.shows("You win!")

    webkit.open(offer["watch"]["url"])
    webkit.shows("Ann wins")
    webkit.open(offer["camera"]["url"])
    table.post("/api/phones/new-codes")
    webkit.shows("Scan the QR code")
