import numpy as np
import pytest

from companion.media import captions

WHITE = (255, 255, 255)


def ink(text):
    canvas = np.zeros((100, 900, 3), np.uint8)
    captions.write_text(canvas, text, (20, 70), 40, WHITE)
    columns = np.flatnonzero(canvas.any(axis=(0, 2)))
    # In some fonts, the mark for a missing letter is blank.
    return canvas[:, columns[0] : columns[-1] + 1] if len(columns) else canvas[:, :0]


def needs(text, lacking="\U0010fffd"):
    """Skips unless this machine has a font for the letter, and so draws no empty box for it."""
    if np.array_equal(ink(text), ink(lacking)):
        pytest.skip("a name's alphabet needs Debian's fonts-lohit-deva and fonts-noto-color-emoji")


def test_a_caption_stands_on_its_baseline_and_is_as_wide_as_measured():
    canvas = np.zeros((100, 400, 3), np.uint8)
    captions.write_text(canvas, "Ann <won>", (20, 70), 40, (255, 0, 0))
    rows, columns = np.nonzero(canvas[..., 0])
    assert not canvas[..., 1:].any()
    assert rows.max() == pytest.approx(70, abs=2)
    assert columns.max() == pytest.approx(20 + captions.text_width_px("Ann <won>", 40), abs=2)


def test_a_caption_that_runs_off_the_picture_is_cut():
    canvas = np.zeros((30, 50, 3), np.uint8)
    captions.write_text(canvas, "Wilhelmina שרה & Bob\uffff", (20, 20), 40, WHITE)
    assert canvas.any()


def test_hebrew_runs_from_the_right():
    needs("ש")
    first = ink("ש")
    assert np.abs(ink("שרה")[:, -first.shape[1] :].astype(int) - first).mean() < 8


@pytest.mark.parametrize("letters", ["سسس", "क्ष"])
def test_letters_that_join_are_joined_even_among_english_words(letters):
    needs(letters[0])
    apart = "\u200c".join(letters)
    assert ink(f"by {letters}").shape[1] < ink(f"by {apart}").shape[1] - 10


def test_an_emoji_is_in_colour_and_a_family_is_one_picture():
    needs("🎉")
    assert np.ptp(ink("Ann 🎉 wins"), axis=2).max() > 100
    assert ink("👩\u200d👩\u200d👧").shape[1] < 2 * ink("👩").shape[1]
