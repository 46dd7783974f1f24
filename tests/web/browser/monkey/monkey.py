"""A child at the dashboard and two phones, who does whatever the dice say."""

from contextlib import suppress

from playwright.sync_api import Error

KEYS = ["Enter", "Enter", "Escape", " ", "Tab", "Backspace", "ArrowDown", *"alzm12pux"]
# The demo is another table, with tests of its own.
TARGETS = """() => {
  const front = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
  return [...front.querySelectorAll("button:not(#watch-demo), a, input, summary, label")]
    .filter((control) => control.checkVisibility())
    .map((control) => [control.id || control.textContent.trim(), control.getBoundingClientRect()])
    .filter(([, box]) => box.width && box.top >= 0 && box.bottom <= innerHeight)
    .map(([name, box]) => [name, box.x + box.width / 2, box.y + box.height / 2]);
}"""
PAUSES_MS = (0, 30, 120, 550)
LONGEST_CUT_MOVES = 5


class Monkey:
    """The dice are seeded, but the screens' timing is not, so `diary` says what was really done."""

    def __init__(self, dice, screens):
        self.diary = []
        self._dice = dice
        self._screens = screens
        self._cut_until = {}

    def move(self):
        [name] = self._dice.choices(list(self._screens), weights=(4, 1, 1))
        deeds = {self._tap: 8, self._double_tap: 3, self._key: 5, self._cut: 1}
        if name not in self._cut_until:
            deeds |= {self._reload: 1, self._back: 1}
        [deed] = self._dice.choices(list(deeds), weights=deeds.values())
        self.diary.append(f"{name}: {deed.__name__.strip('_')}")
        page = self._screens[name]
        # A page that is on its way to another cannot be tapped.
        with suppress(Error):
            deed(name, page)
        page.wait_for_timeout(self._dice.choice(PAUSES_MS))
        self.mend_network(len(self.diary))

    def mend_network(self, due=float("inf")):
        for name, until in list(self._cut_until.items()):
            if until <= due:
                del self._cut_until[name]
                self._screens[name].unroute("**/api/**")

    def _tap(self, name, page, times=1):
        if targets := page.evaluate(TARGETS):
            label, x, y = self._dice.choice(targets)
            self.diary[-1] += f" {label}"
            page.mouse.click(x, y, click_count=times, delay=10)

    def _double_tap(self, name, page):
        self._tap(name, page, times=2)

    def _key(self, name, page):
        key, times = self._dice.choice(KEYS), self._dice.choice((1, 1, 3))
        self.diary[-1] += f" {key!r} x {times}"
        for _ in range(times):
            page.keyboard.press(key)

    def _cut(self, name, page):
        if name not in self._cut_until:
            page.route("**/api/**", lambda route: route.abort("internetdisconnected"))
        self._cut_until[name] = len(self.diary) + self._dice.randint(1, LONGEST_CUT_MOVES)

    def _reload(self, name, page):
        page.reload()

    def _back(self, name, page):
        page.go_back()
        if page.url == "about:blank":
            page.go_forward()
