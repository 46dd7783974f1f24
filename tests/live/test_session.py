import pytest

from companion.errors import InputError
from companion.game.calls import Call
from companion.game.house import HouseRules
from companion.game.rulings import Overrule
from companion.live.journal import SavedEvening
from companion.live.photo_finish import photo_finish
from companion.live.play import MAX_CALLS
from companion.live.session import Phase
from companion.live.tracked_frames import TrackedFrame
from tests.game.tables import THREE, TWO, dealt, finished, hand, view, with_first
from tests.live.stand_ins import PICTURE
from tests.waiting import eventually

DONE = finished()
ANN_WRONG = with_first(DONE, "AS AH AD KC")


def test_a_right_deal_starts_the_countdown_by_itself_and_a_wrong_one_does_not(table):
    table.session.set_up(TWO, HouseRules())
    table.session.go_to(Phase.DEAL)
    table.show(dealt()[:-1], 4)
    assert (table.phase, table.session.deal.piles) == (
        "deal",
        ("Bob has five piles, and needs six.",),
    )
    assert table.show(dealt(), 2.5).phase == "countdown"
    assert table.session.seating.seats[0] == pytest.approx((0.5, 900 / 1080))
    assert table.wait(3).phase == "play"


def test_a_call_in_the_countdown_or_a_pause_does_not_count(table):
    table.session.set_up(TWO, HouseRules())
    table.session.start()
    table.call("Ann").wait(4).session.pause(True)
    table.wait(60).call("Ann").wait(1).session.pause(False)
    assert table.show(DONE, 1).decisions == []
    assert table.session.play.clock_s(table.clock.now) == pytest.approx(2)


def test_a_bouncing_thumb_is_one_call_and_a_flood_is_refused(table):
    table.play().call("Ann").wait(0.1).call("Ann")
    assert len(table.decisions) == 1
    for number in range(1, MAX_CALLS):
        table.session.play.hear(Call(table.clock.now + number, "Ann"))
    with pytest.raises(InputError, match="at most 200 calls"):
        table.call("Bob")


def test_no_ruling_rests_on_a_frame_from_before_the_camera_stopped(table):
    table.play().show(DONE, 1).wait(3).call("Ann").wait(10)
    assert (table.decisions, table.session.table) == (["waiting"], None)
    assert table.show(DONE).phase == "over"


def test_with_no_camera_the_table_rules(table):
    table.session.start()
    table.wait(5).call("Player 2").session.correct(Overrule(0, upheld=True))
    assert table.session.play.referee.outcome.winner == "Player 2"


def test_a_rejected_call_is_shown_for_a_while_and_play_goes_on(table):
    table.play().call("Ann").show(ANN_WRONG, 1)
    assert (table.phase, table.session.in_focus.number) == ("play", 0)
    assert table.wait(7).session.in_focus is None


def test_in_a_dead_heat_the_screen_turns_to_the_claim_that_cannot_be_read(table):
    table.play().call("Bob").call("Ann").show(with_first(DONE, "AS"), 1)
    focus = table.session.in_focus
    assert (focus.call.player, focus.reason) == ("Ann", "Fan this pile.")


def test_the_time_limit_does_not_run_in_a_pause(table):
    table.play(time_limit_s=10).session.pause(True)
    table.wait(30).session.pause(False)
    assert table.wait(8).show(ANN_WRONG, 1).phase == "play"
    assert table.show(ANN_WRONG, 1).session.play.referee.outcome.winner == "Bob"


def test_a_match_counts_wins_and_starts_afresh_once_won(table):
    table.play(first_to=2)
    for wins, champion in (((0, 1), None), ((0, 2), 1), ((0, 1), None)):
        match = table.call("Bob").show(DONE).session.match
        assert (match.wins, match.champion) == (wins, champion)
        table.session.start()
        table.wait(3)


def test_dealing_again_keeps_the_names_and_the_seats(table):
    table.play().session.move_seat(1, (0.9, 0.2))
    table.session.go_to(Phase.DEAL)
    assert table.session.line_up == TWO
    assert table.session.seating.seats[1] == pytest.approx((0.9, 0.2))


def test_placed_seats_keep_their_place_when_the_watch_starts_afresh_after_a_bump(table):
    table.play().session.move_seat(0, (0.5, 0.8))
    table.show(dealt(), drift=(1, 0, 192, 0, 1, 0))
    table.session.see(TrackedFrame(PICTURE, view(dealt(), table.clock.now), first=True))
    assert table.session.seating.seats[0] == pytest.approx((0.6, 0.8))


def test_a_win_is_saved_at_once_and_taken_back_when_overruled(table, history):
    table.play().call("Bob").show(DONE)
    [game] = history.recent_games(5)
    assert (game.winner, game.race[-1].piles, history.open_game()) == ("Bob", 6, None)

    table.session.correct(Overrule(0, upheld=False))
    assert (table.phase, history.count_games()) == ("play", 0)

    table.session.undo()
    [game] = history.recent_games(5)
    assert (game.winner, game.corrections[0].undone) == ("Bob", True)


def test_every_ruling_keeps_its_frame_its_piles_and_the_seconds_around_it(table, history):
    table.play().show(ANN_WRONG, 2).call("Ann").show(ANN_WRONG, 1).call("Bob").show(ANN_WRONG, 4)
    game_id = table.session.play.id
    eventually(lambda: len(history.evidence(game_id, 1)) == len(history.evidence(game_id, 0)) > 20)
    assert {"frame.jpg", "pile-6.jpg", "clip-16.jpg"} <= set(history.evidence(game_id, 0))


def test_the_photo_finish_gives_the_margin_and_each_last_pile(table):
    ann_done = with_first(DONE, "AS AH AD AC", not_up_at=104.25, since=104.5)
    table.play().show(ANN_WRONG[:-1], 1).show(ann_done[:-1], 1)
    table.call("Ann").wait(0.12).call("Bob").show(ann_done[:-1], covered=hand((1710, 180)))
    finish = photo_finish(table.session.play)
    assert finish.margin_s == pytest.approx(0.12)
    assert finish.last_piles == ((1.25, 1.5), None)


def test_an_open_game_is_offered_after_a_crash_and_goes_on_where_it_stopped(open_table, history):
    crashed = open_table().play(THREE, false_call_loses=True).call("Ann").show(dealt(THREE), 1)
    crashed.wait(40)

    table = open_table()
    assert table.session.resumable.line_up == THREE
    table.session.resume()
    assert table.wait(4).call("Ann").show(finished(THREE), 1).decisions == ["rejected"]
    table.call("Cy").show(finished(THREE))
    [game] = history.recent_games(5)
    assert (game.id, game.winner, len(game.rulings)) == (crashed.session.play.id, "Cy", 3)
    assert game.duration_s == pytest.approx(43.25)


def test_a_game_that_was_abandoned_or_declined_is_not_offered(open_table):
    open_table().play().session.go_to(Phase.DEAL)
    assert open_table().session.resumable is None
    open_table().play()
    open_table().session.decline_resume()
    assert open_table().session.resumable is None


def test_the_names_and_rules_are_remembered(open_table):
    open_table().session.set_up(THREE, HouseRules("Atlantis"))
    session = open_table().session
    assert (session.line_up, session.rules.phrase) == (THREE, "Atlantis")


@pytest.mark.parametrize("saved", [None, 3, {}, {"line_up": {"players": [1], "teams": 0}}])
def test_a_saved_table_that_cannot_be_read_is_ignored(saved):
    assert SavedEvening.from_json(saved) is None
