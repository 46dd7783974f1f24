"""A phone as a buzzer, played by a browser with a small screen."""

import cv2
import numpy as np
from playwright.sync_api import expect

from companion.live.inputs import device_clocks
from tests.waiting import eventually
from tests.web.browser.phones import PHONE, faults_of_layout, join, start

AS_ON_IOS_15 = """
delete AbortSignal.timeout;
delete HTMLElement.prototype.togglePopover;
"""


def calls(table):
    return [(call["player"], call["via"]) for call in table.state["calls"]]


def test_a_phone_joins_by_its_qr_code_rejoins_buzzes_and_shows_who_won(browse, table):
    table.post("/api/set-up", players=["Ann", "Bob"])
    screen = browse(table.url)
    screen.get_by_role("button", name="Phones").click()
    ann = browse(screen.get_by_alt_text("A QR code").first.get_attribute("data-url"), size=PHONE)
    expect(screen.get_by_text("✓ Buzzer")).to_have_count(1)
    screen.close()
    bob = join(browse, table, 1, AS_ON_IOS_15)

    start(table)
    ann.context.set_offline(True)
    expect(ann.get_by_text("Lost the table.")).to_be_visible()
    ann.context.set_offline(False)
    expect(ann.get_by_text("Tap when all your piles are up.")).to_be_visible()
    ann.locator("#buzzer").click()
    assert eventually(lambda: calls(table)) == [("Ann", "buzzer")]
    table.post("/api/correct", call=0, good=True)
    expect(ann.get_by_text("You win!")).to_be_visible()
    expect(bob.get_by_text("Ann won")).to_be_visible()
    assert ann.get_by_text("You win!").bounding_box()["height"] > PHONE[1] / 4
    winner, loser = (brightness(page) for page in (ann, bob))
    assert winner > 2 * loser


def brightness(page):
    return cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE).mean()


def test_a_buzz_in_a_network_cut_keeps_its_time_counts_once_and_is_waited_for(
    browse, table, monkeypatch
):
    # The cut lasts as long as this machine takes over it. The limits have tests of their own.
    monkeypatch.setattr(device_clocks, "MAX_CUT_S", 60)
    monkeypatch.setattr(device_clocks, "PRESENT_S", 60)
    table.post("/api/set-up", players=["Ann", "Bob"])
    ann = join(browse, table, 0)
    start(table)
    expect(ann.get_by_text("Tap when all your piles are up.")).to_be_visible()

    caught = []
    ann.route("**/api/buzz", lambda route: caught.append(route))
    ann.locator("#buzzer").dblclick()
    while len(caught) < 4:
        ann.wait_for_timeout(50)
    [rival] = table.post("/api/call", player="Bob")["calls"]
    pressed = table.evening.devices.date("Ann", *caught[0].request.post_data_json.values())
    assert table.evening.devices.heard_until() < pressed.at

    assert len({route.request.post_data for route in caught}) == 1
    ann.unroute_all()
    expect(ann.get_by_text("Called!")).to_be_visible()
    assert calls(table) == [("Ann", "buzzer"), ("Bob", "key")]
    assert table.state["calls"][0]["at"] < rival["at"] - 0.4


def test_the_call_fits_a_small_phone_with_no_word_broken(browse, table):
    phone = join(browse, table, 0)
    for phrase in ("Chanhassen", "Wiggly woolly mammoths marmalade"):
        table.post("/api/set-up", players=["Wilhelmina Montgomery", "Bob"], phrase=phrase)
        phone.goto(table.get("/api/phones")["seats"][0]["url"])
        expect(phone.get_by_text(phrase)).to_be_visible()
        for width, height in (PHONE, PHONE[::-1], (320, 480)):
            phone.set_viewport_size({"width": width, "height": height})
            eventually(lambda: not faults_of_layout(phone))
