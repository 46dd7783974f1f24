import json

from companion.cli import main


def test_a_simulated_video_replays_to_the_rulings_that_were_printed(tmp_path, capsys):
    video = str(tmp_path / "game 1:2.mp4")
    assert main(["simulate", video, "--endgame", "--json"]) == 0
    script = json.loads(capsys.readouterr().out)
    calls = [f"--call={call}" for call in script["calls"]]
    assert main(["replay", video, "--players", ",".join(script["players"]), *calls, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["winner"] == script["winner"] == "Fox"


def test_a_file_that_is_there_is_not_written_over(tmp_path, capsys):
    (video := tmp_path / "birthday.mp4").write_text("precious")
    assert main(["simulate", str(video), "--endgame"]) == 2
    assert "exists" in capsys.readouterr().err
    assert video.read_text() == "precious"
