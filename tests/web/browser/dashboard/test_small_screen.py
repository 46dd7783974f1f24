from playwright.sync_api import expect

from tests.web.browser.dashboard.family import (
    button,
    choose_rule,
    enter_names,
    heading,
    press,
    start_playing,
)
from tests.web.browser.phones import PHONE


def test_with_no_camera_teams_play_on_buttons_that_all_fit_a_phone(browse, table):
    page = browse(table.url, size=PHONE)
    expect(button(page, "Watch the demo")).to_be_visible()
    page.get_by_label("Teams").check()
    expect(page.locator("#names h3")).to_have_text(["First team", "Second team"])
    enter_names(page, "Ann", "Bob", "Cy", "ann")
    press(page, "Deal the cards")
    expect(page.get_by_text("Two players are called Ann")).to_be_visible()
    enter_names(page, "Ann", "Bob", "Cy", "D" * 40)
    choose_rule(page, "Match", "First to 2")
    page.get_by_label("The call", exact=True).fill("Atlantis")
    start_playing(page)
    for caller in page.locator(".caller").all():
        expect(caller).to_be_in_viewport(ratio=1)
        assert caller.bounding_box()["height"] >= 44
    press(page, "Cy calls Atlantis")
    press(page, "Good: Cy wins")
    expect(heading(page, "Cy & DDD")).to_contain_text("win!")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    press(page, "Deal again")
    expect(page.locator("#steps")).to_contain_text("Six piles a team")
    assert [side["wins"] for side in table.state["sides"]] == [0, 1]
