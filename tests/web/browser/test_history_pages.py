from playwright.sync_api import expect

from companion.history import History
from companion.media.pictures import encode_jpeg
from companion.web.server import Server
from tests.history.games import FULL_GAME
from tests.media.recordings import numbered
from tests.web.test_history import history_app


def test_a_player_steps_through_a_call_and_deletes_the_game_only_on_saying_yes(browse):
    with History.in_memory() as history, Server(0) as server:
        history.save_game(FULL_GAME)
        clip = {f"clip-{number}.jpg": encode_jpeg(numbered(number)) for number in range(3)}
        history.save_evidence(FULL_GAME.id, 0, clip)
        server.start(history_app(history))

        page = browse(f"{server.url}/history")
        page.get_by_role("link", name="Bob won").click()
        page.wait_for_load_state()
        page.get_by_label("Step through").press("ArrowRight")
        expect(page.get_by_alt_text("The table around the call")).to_have_attribute(
            "src", "/history/games/first/rulings/0/clip-1.jpg"
        )

        page.once("dialog", lambda question: question.dismiss())
        page.get_by_role("button", name="Delete this game").click()
        assert history.count_games() == 1
        page.once("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Delete this game").click()
        expect(page.get_by_text("No games yet")).to_be_visible()
