"""The codes on the table's screen, and where they lead."""

import re

from playwright.sync_api import expect

from tests.waiting import eventually
from tests.web.browser.phones import PHONE, faults_of_layout


def codes_on(screen):
    return screen.get_by_alt_text("A QR code").evaluate_all("all => all.map((i) => i.dataset.url)")


def codes_of(table):
    offer = table.get("/api/phones")
    return [each["url"] for each in (*offer["seats"], offer["camera"], offer["watch"])]


def test_the_codes_on_screen_work_after_typing_a_rename_or_a_restart(browse, table):
    screen = browse(table.url)
    screen.get_by_label("Player 1").fill("Ann")
    screen.get_by_role("button", name="Phones").click()
    expect(screen.locator("#invitations")).to_contain_text("Ann")
    eventually(lambda: codes_on(screen) == codes_of(table))
    table.post("/api/set-up", players=["Annie", "Bob", "Cy"])
    eventually(lambda: codes_on(screen) == codes_of(table))

    # To a page, a restart is a spell with no answer, and then codes that it has never seen.
    screen.context.set_offline(True)
    expect(screen.get_by_alt_text("A QR code")).to_have_count(0)
    table.post("/api/phones/new-codes")
    screen.context.set_offline(False)
    assert eventually(lambda: codes_on(screen)) == codes_of(table)


def test_an_old_link_is_a_page_from_which_a_tv_can_type_its_way_in(browse, table):
    old = codes_of(table)[0]
    table.post("/api/phones/new-codes")
    device = browse(old, size=PHONE)
    expect(device.get_by_role("heading")).to_contain_text("Scan the QR code")
    assert faults_of_layout(device) == []

    screen = browse(table.url)
    screen.get_by_role("button", name="Phones").click()
    shown = screen.get_by_text("Scan to watch").inner_text()
    device.get_by_role("textbox").fill(re.search("type (.*)", shown)[1])
    device.keyboard.press("Enter")
    expect(device.locator("body.dashboard")).to_be_visible()
