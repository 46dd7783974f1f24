"""This machine's cameras. They are known by name, since numbers shift as devices come and go."""

import platform
from collections import Counter
from dataclasses import dataclass
from typing import cast

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from companion.errors import InputError
from companion.media.camera.capture import Pictures
from companion.media.pictures import Picture

# A table 1 m wide needs 1080p. The camera grants the nearest mode that it has.
WANTED_SIZE_WH = (1920, 1080)
WANTED_FPS = 30

_BACKENDS = {
    "Windows": (cv2.CAP_MSMF, cv2.CAP_DSHOW),
    "Darwin": (cv2.CAP_AVFOUNDATION,),
    "Linux": (cv2.CAP_V4L2,),
}
_PERMISSIONS = {
    "Windows": "allow desktop apps in Settings > Privacy & security > Camera",
    "Darwin": "allow your terminal in System Settings > Privacy & Security > Camera",
    "Linux": "add your user to the group `video`",
}


@dataclass(frozen=True)
class Camera:
    """`name` is what to show, remember and open. A second camera of one make is "NAME (2)"."""

    number: int
    name: str


def list_cameras() -> list[Camera]:
    """The cameras that are plugged in now. None is opened."""
    found: dict[str, Camera] = {}
    for backend in _BACKENDS.get(platform.system(), ()):
        for camera in _cameras_of(backend):
            found.setdefault(camera.name, camera)
    return list(found.values())


def find_camera(wanted: str) -> Camera:
    """The camera with this number, this name, or this part of its name. Raises InputError."""
    cameras = list_cameras()
    if wanted.isdecimal():
        matches = [camera for camera in cameras if camera.number == int(wanted)][:1]
    else:
        matches = [camera for camera in cameras if camera.name == wanted] or [
            camera for camera in cameras if wanted.casefold() in camera.name.casefold()
        ]
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(f"{camera.number} ({camera.name})" for camera in matches or cameras)
    if matches:
        raise InputError(f"{wanted!r} fits several cameras: {choices}")
    known = f"the cameras are {choices}" if cameras else "no camera is plugged in"
    raise InputError(f"there is no camera or video file {wanted!r}: {known}")


def connect_camera(name: str) -> Pictures:
    """Open the camera that has this name now, and wait for its first frame. Raises InputError."""
    system = platform.system()
    for backend in _BACKENDS[system]:
        for camera in _cameras_of(backend):
            if camera.name != name:
                continue
            capture = cv2.VideoCapture(camera.number, backend)
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_WH[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_WH[1])
            capture.set(cv2.CAP_PROP_FPS, WANTED_FPS)
            # Uncompressed frames get 10 a second through USB. Last, or DirectShow forgets it.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            # A busy camera opens, and then gives no frame.
            if capture.read()[0]:
                return _pictures(capture)
            capture.release()
    raise InputError(
        f"the camera {name!r} is busy or not allowed: "
        f"close other programs that use it, or {_PERMISSIONS[system]}"
    )


def _cameras_of(backend: int) -> list[Camera]:
    cameras = []
    seen: Counter[str] = Counter()
    for info in sorted(enumerate_cameras(backend), key=lambda info: info.index):
        seen[info.name] += 1
        suffix = f" ({seen[info.name]})" if seen[info.name] > 1 else ""
        cameras.append(Camera(info.index, f"{info.name}{suffix}"))
    return cameras


def _pictures(capture: cv2.VideoCapture) -> Pictures:
    try:
        while True:
            delivered, picture = capture.read()
            if not delivered:
                return
            yield cast(Picture, picture)
    finally:
        capture.release()
