"""Phones, played by a browser with a small screen."""

import cv2
from playwright.sync_api import expect

from companion.simulation.games.endings import Ending, endgame
from tests.live.shouts import write_shout
from tests.waiting import eventually
from tests.web.browser.room import FAKE_DEVICES, plug_in, room

PHONE = (390, 800)
AS_OVER_PLAIN_HTTP = """
Object.defineProperty(window, "isSecureContext", { value: false });
for (const name of ["wakeLock", "mediaDevices"]) delete Navigator.prototype[name];
"""


def start(table):
    table.post("/api/start")
    eventually(lambda: table.state["phase"] == "play")


def test_a_phone_joins_by_its_qr_code_rejoins_and_buzzes(browse, table):
    game = endgame(Ending.NO_CALL, ["Ann", "Bob"])
    plug_in(table, game.frame(game.duration_s))
    table.post("/api/set-up", players=["Ann", "Bob"])
    screen = browse(table.url)
    screen.get_by_role("button", name="Phones").click()
    phone = browse(screen.get_by_alt_text("A QR code").first.get_attribute("data-url"), size=PHONE)
    expect(screen.get_by_text("✓ Buzzer")).to_have_count(1)

    start(table)
    phone.context.set_offline(True)
    expect(phone.get_by_text("Lost the table.")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.get_by_text("Tap when all your piles are up.")).to_be_visible()
    phone.locator("#buzzer").click()
    expect(phone.get_by_text("You win!")).to_be_visible()
    assert [(call["player"], call["via"]) for call in table.state["calls"]] == [("Ann", "buzzer")]


def test_over_plain_http_the_buzzer_works_and_the_warning_is_explained(browse, speech_model):
    with room(load_speech_model=lambda progress: speech_model) as table:
        phone = browse(table.get("/api/phones")["seats"][0]["url"], size=PHONE)
        phone.add_init_script(AS_OVER_PLAIN_HTTP)
        phone.reload()
        start(table)
        phone.locator("#buzzer").click()
        expect(phone.get_by_text("Called!")).to_be_visible()
        phone.get_by_role("button", name="Use this phone's microphone").click()
        expect(phone.get_by_text("the connection is not private")).to_be_visible()
        assert "/phone?code=" in phone.get_by_role("link", name="Go on").get_attribute("href")


def test_a_phone_is_its_players_microphone(browse, speech_model, tmp_path):
    microphone = f"--use-file-for-fake-audio-capture={write_shout(tmp_path / 'shout.wav')}"
    with room(load_speech_model=lambda progress: speech_model) as table:
        link = table.get("/api/phones")["seats"][1]["url"]
        phone = browse(link, *FAKE_DEVICES, microphone, size=PHONE)
        phone.get_by_role("button", name="Use this phone's microphone").click()
        start(table)
        assert eventually(lambda: table.state["calls"])[0]["via"] == "voice"
        assert [phone["microphone"] for phone in table.state["phones"]] == [False, True]


def test_a_phone_is_the_camera(browse, table, tmp_path):
    game = endgame(Ending.NO_CALL, ["Ann", "Bob"])
    frames = (cv2.imencode(".jpg", game.frame(game.duration_s + n / 30))[1] for n in range(5))
    (tmp_path / "table.mjpeg").write_bytes(b"".join(frame.tobytes() for frame in frames))
    camera = f"--use-file-for-fake-video-capture={tmp_path / 'table.mjpeg'}"
    phone = browse(table.get("/api/phones")["camera"]["url"], *FAKE_DEVICES, camera, size=PHONE)
    expect(phone.get_by_text("Filming at 1920")).to_be_visible()
    eventually(lambda: [side["finished"] for side in table.state["sides"]] == [6, 5])
