"""A match in which a child does anything at all, while a parent keeps it moving.

For other seeds: MONKEY_SEEDS=1,2,3 python run_tests.py tests/web/browser/monkey
"""

import csv
import html
import io
import os
import random
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import Error, expect

from companion.history.records import clock
from tests.waiting import eventually
from tests.web.browser.monkey.losses import Losses
from tests.web.browser.monkey.monkey import Monkey
from tests.web.browser.phones import PHONE
from tests.web.browser.room import room

SEEDS = [int(seed) for seed in os.environ.get("MONKEY_SEEDS", "7").split(",")]
MOVES_A_TURN = 7
MAX_TURNS = 60
# Enough for one side to win a match of first to two, unless the score is thrown away.
MAX_GAMES = 3
# A request may be a few moves on its way.
ANSWER_LASTS_MOVES = 4
REACH_MS = 2500

NOTING_ANSWERS = """
addEventListener("click", ({ target }) => {
  if (target.closest?.("#question .danger, #restart-deal, #restart-set-up")) answered();
}, { capture: true });
"""
# What a parent presses to get on with the evening.
WAY_ON = ".screen .primary:not(#watch-demo):visible, #actions button:visible"


class Family:
    def __init__(self, browse, table, seed):
        self.table, self.answers, self.has_deleted_games = table, [], False
        self.screen = browse("about:blank", script=NOTING_ANSWERS)
        self.screen.expose_function("answered", lambda: self.answers.append(len(self.monkey.diary)))
        self.phones = [browse("about:blank", size=PHONE) for _ in range(2)]
        screens = {"dashboard": self.screen, "phone 1": self.phones[0], "phone 2": self.phones[1]}
        self.monkey = Monkey(random.Random(seed), screens)
        self.pages = list(screens.values())

    def gather(self):
        """The network is back, the dashboard is in front, and each phone is at a seat."""
        self.monkey.mend_network()
        if not self.screen.locator("body.dashboard").count():
            self.screen.goto(self.table.url)
        seats = self.table.get("/api/phones")["seats"]
        for number, phone in enumerate(self.phones):
            link = seats[number % len(seats)]["url"]
            if phone.url != link or phone.get_by_text("Scan").count():
                phone.goto(link)

    def move_on(self):
        """One step of the evening. The child may have made it needless, or impossible."""
        state = self.table.state
        self.monkey.diary.append(f"parent: moves on from {state['phase']}")
        with suppress(Error):
            if self.screen.locator("dialog[open]").count():
                self.screen.keyboard.press("Escape")
            if state["phase"] == "play" and state["focus"] is None and not state["paused"]:
                self.phones[0].locator("#buzzer").click(timeout=REACH_MS)
            elif state["phase"] != "countdown":
                self.screen.locator(WAY_ON).first.click(timeout=REACH_MS)

    def account_for(self, losses):
        """Each loss uses up one answer, given just before."""
        while losses:
            loss, move = losses.pop(0), len(self.monkey.diary)
            assert self.answers and move - self.answers.pop() <= ANSWER_LASTS_MOVES, loss
            self.has_deleted_games |= "History" in loss


def read(table, path):
    with build_opener(ProxyHandler({})).open(table.url + path) as response:
        return html.unescape(response.read().decode("utf-8-sig"))


def check_that_all_agree(family):
    """Returns the state, or None if a late tap has taken the result back."""
    table, state = family.table, family.table.state
    try:
        side = state["outcome"]["side"]
        winners = [] if side is None else state["sides"][side]["players"]
        name = "No winner" if side is None else state["sides"][side]["name"]
        stored = [game for game in table.get("/history/games.json") if game["id"] == state["game"]]
        if not stored:
            assert family.has_deleted_games
            return state
        assert (stored[0]["winning_side"], stored[0]["winner"]) == (side, state["winner"])
        time = clock(stored[0]["duration_s"])
        expect(family.screen.locator("#headline h1")).to_contain_text(name)
        expect(family.screen.locator("#headline")).to_contain_text(time)
        for phone in family.phones:
            has_won = phone.locator("#player").text_content() in winners
            expect(phone.locator("body")).to_have_attribute("data-look", ("lost", "won")[has_won])
        assert f" in {time}</h1>" in read(table, f"/history/games/{state['game']}")
        rows = csv.DictReader(io.StringIO(read(table, "/history/games.csv")))
        [row] = [row for row in rows if row["id"] == state["game"]]
        assert row["winners"] == (name if winners else "")
        assert float(row["duration_s"]) == pytest.approx(state["clock_s"], abs=0.011)
    except (AssertionError, TypeError):
        if table.state["outcome"] == state["outcome"] is not None:
            raise
        return None
    return state


def type_of(page):
    with suppress(Error):
        return page.evaluate("document.contentType")


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_is_tapped_nothing_breaks_nothing_is_lost_unasked_and_all_agree(browse, seed):
    losses, decided = Losses(), set()
    with room(losses.wrap) as table:
        losses.table = table
        table.post("/api/set-up", players=["Ann", "Bob"], first_to=2)
        family = Family(browse, table, seed)
        try:
            for _ in range(MAX_TURNS):
                family.gather()
                family.account_for(losses.found)
                if table.state["phase"] == "over" and (state := check_that_all_agree(family)):
                    decided.add(state["game"])
                    if state["champion"] is not None or len(decided) == MAX_GAMES:
                        break
                family.move_on()
                for _ in range(MOVES_A_TURN):
                    family.monkey.move()
                    for page in family.pages:
                        assert eventually(lambda page=page: type_of(page)) == "text/html"
                    family.account_for(losses.found)
                assert losses.server_errors == []
            else:
                pytest.fail(f"the match got stuck at {table.state['phase']}")
        finally:
            print("\n".join(family.monkey.diary))
