"""What a family does at the dashboard."""

from playwright.sync_api import expect

LAPTOP, PHONE = (1280, 720), (375, 667)


def button(page, name):
    return page.get_by_role("button", name=name)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def press(page, name):
    button(page, name).click()


def double_tap(page, name):
    """Two taps on one spot, a moment apart, which the browser does not report as a double click."""
    target = button(page, name)
    target.click(trial=True)
    box = target.bounding_box()
    target.evaluate(
        """async (target, [x, y]) => {
          target.click();
          await new Promise((resolve) => setTimeout(resolve, 200));
          const under = document.elementFromPoint(x, y);
          under.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
          under.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
        }""",
        [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2],
    )


def settle(page):
    """Until a tap or a key is a new one, and the page has heard from the referee again."""
    expect(page.locator("html.settling")).to_have_count(0)
    for _ in range(2):
        with page.expect_response("**/api/state"):
            pass


def enter_names(page, *names):
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name)


def start_playing(page):
    press(page, "Deal the cards")
    press(page, "Start now")
    expect(page.get_by_role("timer")).to_be_visible()


def rulings(table):
    return [call["ruling"] for call in table.state["calls"]]
