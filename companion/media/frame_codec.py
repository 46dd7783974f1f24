"""Single frames to H.264 packets and back, with no container and no delay."""

from fractions import Fraction
from statistics import mean
from typing import cast

import av
import cv2
import numpy as np
from av.video.codeccontext import VideoCodecContext

from companion.media.pictures import Picture

# H.264's quantisers, finest first. Sensor noise can cost twenty times the bytes at the first, and
# the last drops most of that noise while corner indices can still be read.
QUANTISERS = (27, 30, 33)
# The cost is judged over this many frames: about a second, longer than one sweep of an arm.
JUDGED_FRAMES = 15
# One step finer can treble the cost, so it is taken only from under this share of the budget.
ROOM_TO_REFINE = 0.25
# Decoding can begin this often, in frames. A key frame costs as much as many others.
KEY_FRAME_EVERY = 100
# 8K video, as for a video file.
MAX_SIDE_PX = 8192


class FrameEncoder:
    """Codes more coarsely while frames cost more than `budget_bytes` each.

    x264's own rate control would take half as much time again.
    """

    def __init__(self, budget_bytes: int) -> None:
        self._budget_bytes = budget_bytes
        self._step = 0
        self._costs: list[int] = []
        self._context: VideoCodecContext | None = None

    def encode(self, picture: Picture) -> tuple[bytes, bool]:
        """The packet, and whether decoding can begin with it."""
        frame = yuv_frame(picture)
        context = self._context
        if context is None or (context.width, context.height) != (frame.width, frame.height):
            context = self._context = _encoder(frame.width, frame.height, QUANTISERS[self._step])
        [packet] = context.encode(frame)
        if not packet.is_keyframe:
            self._count(packet.size)
        return bytes(packet), packet.is_keyframe

    def begin_afresh(self) -> None:
        """Make the next packet one with which decoding can begin."""
        self._context = None

    def _count(self, cost_bytes: int) -> None:
        self._costs.append(cost_bytes)
        if len(self._costs) < JUDGED_FRAMES:
            return
        share, self._costs = mean(self._costs) / self._budget_bytes, []
        step = self._step + (share > 1) - (share < ROOM_TO_REFINE)
        if step != self._step and 0 <= step < len(QUANTISERS):
            self._step, self._context = step, None


class FrameDecoder:
    def __init__(self) -> None:
        self._context = av.CodecContext.create("h264", "r")
        self._context.thread_count = 1
        self._context.options = {"max_pixels": str(MAX_SIDE_PX**2 * 9 // 16)}
        self._frame: av.VideoFrame | None = None

    def feed(self, packet: bytes) -> None:
        """Raises ValueError unless the packet is one frame."""
        try:
            [self._frame] = self._context.decode(av.Packet(packet))
        except av.FFmpegError as error:
            raise ValueError(error) from None

    def picture(self, size_wh: tuple[int, int]) -> Picture:
        """The frame last fed. Raises ValueError unless it was encoded from one of this size."""
        frame, (width, height) = self._frame, size_wh
        if frame is None or (frame.width, frame.height) != (width + width % 2, height + height % 2):
            raise ValueError("not a frame of that size")
        picture = cv2.cvtColor(frame.to_ndarray(format="yuv420p"), cv2.COLOR_YUV2BGR_I420)
        return cast(Picture, np.ascontiguousarray(picture[:height, :width]))


def yuv_frame(picture: Picture) -> av.VideoFrame:
    """In BT.601, padded to the even size that it needs. OpenCV converts faster than FFmpeg."""
    height, width = picture.shape[:2]
    if height % 2 or width % 2:
        picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    planes = cast(Picture, cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420))
    return av.VideoFrame.from_ndarray(planes, format="yuv420p")


def _encoder(width: int, height: int, quantiser: int) -> VideoCodecContext:
    context = av.CodecContext.create("libx264", "w")
    context.width, context.height, context.pix_fmt = width, height, "yuv420p"
    context.time_base = Fraction(1, 15)  # Required, but a fixed quantiser makes no use of it.
    context.gop_size, context.thread_count = KEY_FRAME_EVERY, 1
    context.options = {
        "preset": "ultrafast",
        "tune": "zerolatency",
        "qp": str(quantiser),
        # These two save up to a third of the bytes, for a tenth more time.
        "x264-params": "cabac=1:deblock=0,0",
    }
    return context
