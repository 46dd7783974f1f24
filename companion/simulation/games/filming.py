"""A scripted game as frames, or as a video file."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from companion.simulation.art.paint import Pixels
from companion.simulation.games.script import ScriptedGame

# About the quality of a webcam's own recording, and of its stream.
_H264 = {"preset": "ultrafast", "crf": "24"}
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 70]


def timed_frames(game: ScriptedGame, fps: int) -> Iterator[tuple[float, Pixels]]:
    for number in range(round(game.duration_s * fps)):
        yield number / fps, game.frame(number / fps)


def compressed_frames(game: ScriptedGame, fps: int) -> Iterator[tuple[float, Pixels]]:
    """The frames as the game's conditions compress them, each made only when it is asked for."""
    return _through_h264(game, fps) if game.conditions.h264 else _through_jpeg(game, fps)


def _through_jpeg(game: ScriptedGame, fps: int) -> Iterator[tuple[float, Pixels]]:
    for at, picture in timed_frames(game, fps):
        _, packed = cv2.imencode(".jpg", picture, _JPEG)
        yield at, np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def _through_h264(game: ScriptedGame, fps: int) -> Iterator[tuple[float, Pixels]]:
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.height, encoder.width = game.setting.table.shape[:2]
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, fps), 1
    encoder.options = {**_H264, "tune": "zerolatency"}
    decoder.thread_count = 1
    for number, (at, picture) in enumerate(timed_frames(game, fps)):
        planes = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
        frame.pts = number
        [packet] = encoder.encode(frame)
        [decoded] = decoder.decode(packet)
        yield at, cv2.cvtColor(decoded.to_ndarray(), cv2.COLOR_YUV2BGR_I420)


def write_video(game: ScriptedGame, path: Path, fps: int = 10) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, _H264)
        stream.height, stream.width = game.setting.table.shape[:2]
        for _, picture in timed_frames(game, fps):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())
