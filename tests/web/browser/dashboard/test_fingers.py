"""Keys that are hammered, and taps that come in twos."""

from playwright.sync_api import expect

from tests.waiting import eventually
from tests.web.browser.dashboard.family import (
    double_tap,
    enter_names,
    heading,
    press,
    rulings,
    settle,
    start_playing,
)


def test_keys_do_what_the_screen_in_front_says(browse, table):
    page = browse(table.url)
    enter_names(page, "Ann", "Bob")
    press(page, "Sound on")
    settle(page)
    page.keyboard.press("Enter")
    expect(heading(page, "Deal")).to_be_visible()
    expect(page.locator("#sounds")).to_have_text("Sound off")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("timer")).to_be_visible()

    press(page, "How to play")
    for key in "a1p":
        page.keyboard.press(key)
    press(page, "Close")
    settle(page)
    page.keyboard.press("Enter")
    settle(page)
    assert (table.state["calls"], table.state["paused"]) == ([], False)
    expect(page.locator("dialog[open]")).to_have_count(0)

    press(page, "Bob calls")
    press(page, "Not good")
    settle(page)
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
    settle(page)
    assert rulings(table) == ["rejected"]


def test_a_double_tap_does_one_thing(browse, table):
    page = browse(table.url)
    enter_names(page, "Ann", "Bob")
    double_tap(page, "Deal the cards")
    settle(page)
    assert table.state["phase"] == "deal"
    press(page, "Start now")
    expect(page.get_by_role("timer")).to_be_visible()
    page.keyboard.press("a")
    expect(heading(page, "Ann calls!")).to_be_visible()
    page.get_by_role("button", name="Not good").click(trial=True)
    page.keyboard.press("l")
    eventually(lambda: len(rulings(table)) == 2)

    double_tap(page, "Not good")
    expect(heading(page, "Bob calls!")).to_be_visible()
    assert rulings(table)[0] == "rejected" != rulings(table)[1]
    press(page, "Good: Bob wins")
    expect(heading(page, "Bob wins!")).to_be_visible()
    page.get_by_role("button", name="Undo").dblclick()
    expect(heading(page, "Bob calls!")).to_be_visible()
    settle(page)
    assert rulings(table)[0] == "rejected"


def test_enter_does_not_throw_a_game_away(browse, table):
    page = browse(table.url)
    start_playing(page)
    press(page, "Restart")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert table.state["phase"] == "play"
