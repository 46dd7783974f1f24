"""A scripted game as frames, or as a video file."""

from collections.abc import Iterator
from pathlib import Path

import av

from companion.simulation.art.paint import Pixels
from companion.simulation.games.script import ScriptedGame


def timed_frames(game: ScriptedGame, fps: int) -> Iterator[tuple[float, Pixels]]:
    for number in range(round(game.duration_s * fps)):
        yield number / fps, game.frame(number / fps)


def write_video(game: ScriptedGame, path: Path, fps: int = 10) -> None:
    """H.264, at about the quality of a webcam's own recording."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, {"preset": "ultrafast", "crf": "24"})
        stream.height, stream.width = game.setting.table.shape[:2]
        for _, picture in timed_frames(game, fps):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())
