"""Writing a short film that any phone plays: H.264 and AAC, with its index at the front."""

import io
from collections.abc import Iterable
from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray

from companion.media.frame_codec import yuv_frame
from companion.media.pictures import Picture

FPS = 30
RATE_HZ = 44_100
# Room for the index, which takes under 1 kB a second. FFmpeg's `faststart` would need a file.
INDEX_BYTES = 64_000
# FFmpeg's number for BT.601. Left untold, a phone takes a picture of this size for BT.709.
_BT_601 = 6


def mp4(pictures: Iterable[Picture], size_wh: tuple[int, int], sound: NDArray[np.float32]) -> bytes:
    """Under a minute of pictures of one even size at `FPS`, with mono sound at `RATE_HZ`."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp4", options={"moov_size": str(INDEX_BYTES)}) as container:
        video = container.add_stream("libx264", rate=FPS)
        (video.width, video.height), video.pix_fmt = size_wh, "yuv420p"
        # One thread, since the next game may be under way.
        video.codec_context.thread_count = 1
        video.codec_context.colorspace = _BT_601
        video.options = {"preset": "superfast", "profile": "main", "crf": "25"}
        audio = container.add_stream("aac", rate=RATE_HZ, layout="mono")
        samples = av.AudioFrame.from_ndarray(sound[None], format="fltp", layout="mono")
        samples.sample_rate, samples.pts, samples.time_base = RATE_HZ, 0, Fraction(1, RATE_HZ)
        container.mux([*audio.encode(samples), *audio.encode(None)])
        for number, picture in enumerate(pictures):
            frame = yuv_frame(picture)
            frame.pts, frame.time_base = number, Fraction(1, FPS)
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
    return file.getvalue()
