"""From what the user typed to a running source: a camera, a stream or a video file."""

import math
import os.path
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from companion.clock import now
from companion.errors import InputError
from companion.media.camera.capture import Capture, Pictures
from companion.media.camera.devices import connect_camera, find_camera
from companion.media.camera.feed import FrameSource
from companion.media.pictures import Picture
from companion.media.video import TimedPictures, container_frames, video_frames

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "udp", "tcp")
# A stream on the home network answers well within this, or is gone.
STREAM_TIMEOUT_S = 4.0
# A recording's picture is shown again this often while no newer one is due.
HOLD_S = 0.1

# FFmpeg's defaults buffer seconds of a stream before they give its first frame.
_STREAM_OPTIONS = {"analyzeduration": "500000", "fpsprobesize": "0", "rtsp_transport": "tcp"}


def open_source(source: str) -> FrameSource:
    """Start a camera (by number, name or part of its name), a stream URL or a video file.

    Raises InputError if it cannot be opened; later faults show in `status`, and it reconnects by
    itself. The first opening is on the calling thread, which on macOS must be the main one for the
    system to ask permission. A video file plays once at its own speed, then holds its last picture.
    """
    if "://" in source:
        return _open_stream(source)
    if os.path.isfile(source) and not source.isdecimal():  # noqa: PTH113 (never raises)
        return _recording(Path(source).name, video_frames(source))
    name = find_camera(source.removeprefix("/dev/video")).name
    return Capture(name, connect_camera(name), lambda: connect_camera(name))


def _open_stream(url: str) -> FrameSource:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise InputError("the stream's address is not a URL") from None
    # Without the user, password and query, which must not reach a screen.
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    if parts.scheme not in STREAM_SCHEMES:
        raise InputError(f"cannot open {name}: a stream is one of {', '.join(STREAM_SCHEMES)}")

    def connect() -> InputContainer:
        try:
            return av.open(
                url, options=_STREAM_OPTIONS, timeout=STREAM_TIMEOUT_S, metadata_errors="replace"
            )
        except av.FFmpegError as error:
            cause = "it does not answer" if isinstance(error, av.ExitError) else error.strerror
            raise InputError(f"cannot open {name}: {cause}") from None

    container = connect()
    frames = container_frames(container, name)
    if container.duration:
        return _recording(name, frames)
    return Capture(
        name,
        _as_they_come(frames),
        lambda: _as_they_come(container_frames(connect(), name)),
        may_repeat=container.streams.video[0].codec_context.name != "mjpeg",
    )


def _recording(name: str, frames: TimedPictures) -> FrameSource:
    _, first = next(frames)
    playing = _at_their_own_speed(first, frames)
    return Capture(name, playing, lambda: playing, may_repeat=True, reopen_after_s=math.inf)


def _as_they_come(frames: TimedPictures) -> Pictures:
    with closing(frames):
        for _, picture in frames:
            yield picture


def _at_their_own_speed(shown: Picture, later: TimedPictures) -> Pictures:
    start = now()
    with closing(later):
        yield shown
        for at, picture in later:
            while (wait_s := start + at - now()) > 2 * HOLD_S:
                time.sleep(HOLD_S)
                yield shown
            time.sleep(max(wait_s, 0))
            shown = picture
            yield shown
    while True:
        time.sleep(HOLD_S)
        yield shown
