import cv2
import numpy as np

from companion.media.frame_codec import JUDGED_FRAMES, FrameDecoder, FrameEncoder

TABLE = np.full((96, 128, 3), (60, 120, 200), np.uint8)
cv2.putText(TABLE, "7H", (20, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (0, 0, 0), 3)


def test_noise_is_coded_coarsely_and_fine_detail_returns_when_it_has_gone():
    noise, encoder, decoder = np.random.default_rng(0), FrameEncoder(400), FrameDecoder()

    def film(noise_levels):
        """Each frame's bytes, and how true the last is to the clean table, in dB."""
        costs = []
        for _ in range(4 * JUDGED_FRAMES):
            picture = (TABLE + noise.normal(0, noise_levels, (96, 128, 1))).clip(0, 255)
            packet, _ = encoder.encode(picture.astype(np.uint8))
            decoder.feed(packet)
            costs.append(len(packet))
        return costs, cv2.PSNR(decoder.picture((128, 96)), TABLE)

    _, clean_db = film(0)
    costs, _ = film(8)
    assert np.median(costs[-10:]) < np.median(costs[:10]) / 3
    assert film(0)[1] == clean_db > 30
