"""No camera is at hand in a test, so these stand in for OpenCV's capture and the device list."""

import threading
import time
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import cv2
import pytest

from companion.errors import InputError
from companion.media.camera import Camera, Health, devices, list_cameras, open_source
from companion.media.camera.capture import Capture
from tests.media.recordings import number_of, numbered
from tests.waiting import eventually


class Machine:
    def __init__(self):
        self.system = "Linux"
        self.plugged = ["Integrated Camera", "HD Pro Webcam C920"]
        self.working_backends = {cv2.CAP_V4L2}
        self.opened = []

    def enumerate_cameras(self, backend):
        return [SimpleNamespace(index=i, name=name) for i, name in enumerate(self.plugged)]

    def open(self, number, backend):
        capture = SimpleNamespace(
            name=self.plugged[number],
            number=number,
            backend=backend,
            thread=threading.current_thread(),
            asked={},
            released=False,
        )
        numbers = count()

        def read():
            time.sleep(0.01)
            works = backend in self.working_backends and capture.name in self.plugged
            return (True, numbered(next(numbers))) if works else (False, None)

        capture.read, capture.set = read, capture.asked.__setitem__
        capture.release = lambda: setattr(capture, "released", True)
        self.opened.append(capture)
        return capture


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr(devices, "enumerate_cameras", machine.enumerate_cameras)
    monkeypatch.setattr(devices, "platform", SimpleNamespace(system=lambda: machine.system))
    monkeypatch.setattr(cv2, "VideoCapture", machine.open)
    return machine


@pytest.mark.parametrize("wanted", ["1", "c920", "HD Pro Webcam C920"])
def test_a_camera_is_picked_by_number_or_name(machine, wanted):
    assert devices.find_camera(wanted).name == "HD Pro Webcam C920"


def test_two_cameras_of_one_make_have_different_names(machine):
    machine.plugged = ["C920", "C920"]
    assert list_cameras() == [Camera(0, "C920"), Camera(1, "C920 (2)")]
    assert devices.find_camera("C920").number == 0


@pytest.mark.parametrize(("wanted", "cause"), [("cam", "several"), ("7", "0 .Integrated Camera.")])
def test_an_unknown_camera_is_answered_with_the_choices(machine, wanted, cause):
    with pytest.raises(InputError, match=cause):
        open_source(wanted)


def test_it_opens_on_the_calling_thread_asks_for_mjpg_1080p_and_shows_what_came(machine):
    with closing(open_source("c920")) as source:
        eventually(lambda: source.next_frame(1))
        assert source.status().size_wh == (96, 64)
    [capture] = machine.opened
    assert capture.thread is threading.main_thread()
    assert capture.asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert capture.asked[cv2.CAP_PROP_FRAME_HEIGHT] == 1080
    eventually(lambda: capture.released)


@pytest.mark.parametrize(("system", "cure"), [("Linux", "video"), ("Darwin", "System Settings")])
def test_a_busy_or_refused_camera_is_explained(machine, system, cure):
    machine.system, machine.working_backends = system, set()
    with pytest.raises(InputError, match=f"busy or not allowed.*{cure}"):
        open_source("0")
    assert all(capture.released for capture in machine.opened)


def test_windows_tries_directshow_second(machine):
    machine.system, machine.working_backends = "Windows", {cv2.CAP_DSHOW}
    open_source("0").close()
    assert [capture.backend for capture in machine.opened] == [cv2.CAP_MSMF, cv2.CAP_DSHOW]


def test_an_unplugged_camera_is_found_again_by_name_under_a_new_number(machine):
    with closing(open_source("1")) as source:
        eventually(lambda: source.next_frame(1))
        machine.plugged = ["Integrated Camera", "Another"]
        eventually(lambda: source.status().health is Health.LOST)
        machine.plugged = ["HD Pro Webcam C920", "Integrated Camera"]
        eventually(lambda: source.next_frame(1))
    assert [capture.number for capture in machine.opened] == [1, 0]


def test_a_camera_stuck_on_one_frame_is_reopened():
    def stuck_on(number):
        while True:
            time.sleep(0.01)
            yield numbered(number)

    with closing(Capture("Webcam", stuck_on(0), lambda: stuck_on(9), reopen_after_s=0.1)) as source:
        eventually(lambda: (frame := source.next_frame(1)) and number_of(frame.picture) == 9)
