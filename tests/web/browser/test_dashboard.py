"""Whole games in a browser, on simulated tables, through the real models."""

import pytest
from playwright.sync_api import expect

from companion.game.calls import Call
from companion.live.tracked_frames import TrackedFrame
from companion.simulation.games.endings import Ending, endgame
from companion.simulation.games.filming import write_video
from companion.simulation.games.short_games import demo_games
from tests.game.tables import finished, view
from tests.live.program import running
from tests.live.shouts import write_shout
from tests.live.stand_ins import PICTURE
from tests.waiting import eventually
from tests.web.browser.room import FAKE_DEVICES, plug_in, room

ANN = "<i>Ann</i> 😀"


def press(page, name):
    page.get_by_role("button", name=name).click()


def enter_names(page, *names):
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Player {number}").fill(name)


def start_playing(page):
    press(page, "Deal the cards")
    press(page, "Start now")
    expect(page.get_by_role("timer")).to_be_visible()


def test_a_game_on_a_video_goes_from_names_to_a_winner_by_a_shout(browse, speech_model, tmp_path):
    write_video(endgame(Ending.NO_CALL, ["Ann", "Bob"]), tmp_path / "game.mp4")
    microphone = f"--use-file-for-fake-audio-capture={write_shout(tmp_path / 'shout.wav')}"
    with running("serve", "--camera", tmp_path / "game.mp4", "--data-dir", tmp_path / "d") as table:
        page = browse(table.url, *FAKE_DEVICES, microphone)
        enter_names(page, "Ann", "Bob")
        press(page, "Deal the cards")
        press(page, "Start now")
        expect(page.get_by_role("heading", name="Who shouted?")).to_be_visible()
        press(page, "It was Ann")
        expect(page.get_by_role("heading", name="Ann wins!")).to_be_visible()
        assert table.state["calls"][0]["via"] == "voice"
        press(page, "Slowly")
        expect(page.locator("#finish .wave")).to_be_visible()
        expect(page.locator("#toast")).to_be_hidden()


def test_the_deal_is_checked_a_false_call_ringed_and_a_card_corrected(browse, table):
    game = next(demo_games(seed=0))
    camera = plug_in(table, game.frame(1.0))
    page = browse(table.url)
    enter_names(page, ANN, "Bob")
    press(page, "Deal the cards")
    expect(page.get_by_text("Bob has four piles, and needs six.")).to_be_visible()
    camera.picture = game.frame(game.play_starts_s)
    expect(page.get_by_role("timer")).to_be_visible()

    camera.picture = game.frame(game.calls[0].at + 2)
    expect(page.locator(".score").first).to_have_text("5/6")
    page.keyboard.press("a")
    expect(page.get_by_role("heading", name=f"Not yet, {ANN}. Play on!")).to_be_visible()
    expect(page.locator("#scene .ring")).to_have_count(1)

    page.get_by_role("button", name="Calls", exact=True).click()
    page.get_by_label("Step through the call").press("Home")
    expect(page.get_by_text("before the call")).to_be_visible()
    page.locator("#review-piles [data-verdict=mismatch]").click()
    [wrong] = [pile for pile in table.state["calls"][0]["piles"] if pile["odd"]]
    odd = wrong["odd"][0]["card"]
    rank = next(card for card in wrong["cards"] if card != odd)[:-1]
    [suit] = set("SHDC") - {card[-1] for card in wrong["cards"] if card != odd}
    for card in (odd, rank + suit):
        page.locator(f"#pile-cards [value='{card}']").click()
    press(page, "These are the cards")
    expect(page.locator("#pile")).to_be_hidden()
    press(page, "Close")
    expect(page.get_by_role("heading", name=f"{ANN} wins!")).to_be_visible()

    press(page, "Undo")
    press(page, "Bob calls James Bond")
    eventually(lambda: [call["ruling"] for call in table.state["calls"]] == ["rejected"] * 2)
    assert table.history.count_games() == 0


def test_a_camera_that_stops_is_said_on_screen_and_the_call_waits_for_it(browse, table):
    game = endgame(Ending.NO_CALL, ["Ann", "Bob"])
    camera = plug_in(table, done := game.frame(game.duration_s))
    page = browse(table.url)
    enter_names(page, "Ann", "Bob")
    start_playing(page)
    camera.picture = None
    expect(page.locator("#notices")).to_contain_text("The camera has stopped.")
    page.keyboard.press("1")
    expect(page.get_by_text("I can't see the table.")).to_be_visible()
    camera.picture = done
    expect(page.get_by_role("heading", name="Ann wins!")).to_be_visible()


def test_the_table_decides_a_dead_heat(browse, table):
    page, session = browse(table.url), table.evening.session
    enter_names(page, "Ann", "Bob")
    start_playing(page)
    at = session.clock()
    session.hear(Call(at, "Ann", error_s=0.02))
    session.hear(Call(at + 0.03, "Bob", error_s=0.02))
    session.see(TrackedFrame(PICTURE, view(finished(), at + 0.1)))
    expect(page.get_by_role("heading", name="Too close to call!")).to_be_visible()
    expect(page.locator("#finish")).to_contain_text("30 ms apart, give or take 40")
    press(page, "Bob was first")
    expect(page.get_by_role("heading", name="Bob wins!")).to_be_visible()


@pytest.mark.parametrize("size", [(390, 800), (1920, 1080)])
def test_with_no_camera_teams_play_a_match_on_buttons(browse, table, size):
    page = browse(table.url, size=size)
    expect(page.get_by_role("button", name="Watch the demo")).to_be_visible()
    page.get_by_label("Teams").check()
    enter_names(page, "Ann", "Bob", "Cy", "ann")
    press(page, "Deal the cards")
    expect(page.get_by_text("Two players are called Ann")).to_be_visible()
    enter_names(page, "Ann", "Bob", "Cy", "D" * 40)
    page.get_by_text("House rules").click()
    page.get_by_label("The call", exact=True).fill("Atlantis")
    page.get_by_label("Match").select_option("First to 2")
    start_playing(page)
    press(page, "Cy calls Atlantis")
    press(page, "Good: Cy wins")
    expect(page.get_by_role("heading", name="Cy & DDD")).to_contain_text("win!")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    press(page, "Deal again")
    expect(page.get_by_text("Six piles a team")).to_be_visible()
    assert [side["wins"] for side in table.state["sides"]] == [0, 1]


def test_a_seat_is_dragged_and_the_deck_checked(browse, table):
    game = endgame(Ending.NO_CALL, ["Ann", "Bob"])
    plug_in(table, game.frame(game.duration_s))
    page = browse(table.url)
    expect(page.locator("#advice p").first).to_be_visible()
    preview = page.locator("#camera-viewer .preview")
    box = preview.bounding_box()
    target = {"x": box["width"] * 0.2, "y": box["height"] * 0.7}
    preview.get_by_text("Player 1").drag_to(preview, target_position=target)
    eventually(lambda: table.state["sides"][0]["seat"] == pytest.approx([0.2, 0.7], abs=0.01))

    press(page, "Check the deck")
    press(page, "Count the cards")
    expect(page.locator("#deck-result")).to_contain_text("Missing")
    assert page.locator("#deck-result .card").count() >= 4


def test_a_refused_microphone_leaves_the_game_on_keys_and_says_so(browse, speech_model):
    with room(load_speech_model=lambda progress: speech_model) as table:
        page = browse(table.url, "--use-fake-device-for-media-stream", "--deny-permission-prompts")
        press(page, "Deal the cards")
        expect(page.locator("#notices")).to_contain_text("The microphone was refused.")
        expect(page.locator("#notices")).to_contain_text("Keys and buttons still work.")


def test_the_sound_check_learns_each_voice_and_can_forget_them(browse, speech_model, tmp_path):
    microphone = f"--use-file-for-fake-audio-capture={write_shout(tmp_path / 'shout.wav', 2)}"
    with room(load_speech_model=lambda progress: speech_model, data_dir=tmp_path) as table:
        page = browse(table.url, *FAKE_DEVICES, microphone)
        enter_names(page, "Ann", "Bob")
        press(page, "Sound check")
        for prompt in ("Ann, shout", "Bob, shout", "Try a race!"):
            expect(page.get_by_role("heading", name=prompt)).to_be_visible()
        # Both players had the one voice.
        expect(page.locator("#sound-advice")).to_contain_text("phone")
        expect(page.locator("#race h2")).to_be_visible()
        assert list(tmp_path.glob("voices*"))
        press(page, "Delete our voices")
        eventually(lambda: not list(tmp_path.glob("voices*")))


def test_the_demo_plays_a_whole_game_by_itself(browse):
    game = next(demo_games(seed=0))
    with running("demo") as demo:
        page = browse(demo.url)
        expect(page.get_by_role("timer")).to_be_visible()
        expect(page.get_by_role("heading", name="Play on!")).to_be_visible()
        expect(page.get_by_role("heading", name=f"{game.winner} wins!")).to_be_visible()
        expect(page.locator("#finish")).to_contain_text("200 ms")
        assert tuple(call["ruling"] for call in demo.state["calls"]) == game.rulings
