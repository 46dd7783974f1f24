"""Live sources of frames: a webcam, a stream, a video file or a phone.

    source = open_source("C920")                   # or PhoneCamera()
    frame = source.next_frame(timeout_s=0.2)       # the newest Frame, or None
    source.status().message                        # "" while all is well
    source.close()

Frames are timed on `companion.clock`. Black, repeated and stale frames are never handed out.
"""

from companion.media.camera.devices import Camera, list_cameras
from companion.media.camera.feed import Frame, FrameSource, Health, SourceStatus
from companion.media.camera.main_thread import MainThreadOpener
from companion.media.camera.phone import PhoneCamera
from companion.media.camera.sources import open_source

__all__ = [
    "Camera",
    "Frame",
    "FrameSource",
    "Health",
    "MainThreadOpener",
    "PhoneCamera",
    "SourceStatus",
    "list_cameras",
    "open_source",
]
