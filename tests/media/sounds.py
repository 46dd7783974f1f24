"""Writes sound as recorders and phones do."""

import av
import numpy as np


def write_sound(path, samples, rate, codec="pcm_s16le", kind=None, *, starts_at=0.0, video_at=None):
    """With `video_at`, the file has a second of black pictures too, from that time."""
    columns = np.atleast_2d(np.asarray(samples, np.float32).T).T
    layout = f"{columns.shape[1]}c"
    with av.open(f"file:{path}", "w", format=kind) as file:
        sound = file.add_stream(codec, rate, {"strict": "experimental"}, layout=layout)
        if video_at is not None:
            video = file.add_stream("mpeg4", 25, width=32, height=32)
            for number in range(25):
                picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                picture.pts = round(25 * video_at) + number
                file.mux(video.encode(picture))
            file.mux(video.encode())
        for first in range(0, len(columns), 1024):
            block = np.ascontiguousarray(columns[first : first + 1024]).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(block, "flt", layout)
            frame.sample_rate, frame.pts = rate, round(starts_at * rate) + first
            file.mux(sound.encode(frame))
        file.mux(sound.encode())
    return path
