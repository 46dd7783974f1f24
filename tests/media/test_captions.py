import numpy as np
import pytest

from companion.media import captions


@pytest.mark.parametrize("has_own_font", [False, captions._HAS_OWN_FONT])
def test_a_caption_stands_on_its_baseline_and_is_as_wide_as_measured(monkeypatch, has_own_font):
    monkeypatch.setattr(captions, "_HAS_OWN_FONT", has_own_font)
    canvas = np.zeros((100, 400, 3), np.uint8)
    captions.write_text(canvas, "Ann won", (20, 70), 40, (255, 0, 0))
    rows, columns = np.nonzero(canvas[..., 0])
    assert not canvas[..., 1:].any()
    assert rows.max() == pytest.approx(70, abs=2)
    assert columns.max() == pytest.approx(20 + captions.text_width_px("Ann won", 40), abs=6)
