"""Every hearing figure, in the order that the manual lists them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.hearing import DEFAULT_PHRASE, SpeechModel
from companion.measuring.hearing.figures import Figure
from companion.measuring.hearing.naming import naming_figures
from companion.measuring.hearing.spotting import SpottingTrials
from companion.training.hearing import synthetic
from companion.training.hearing.corpus import Half, Utterance, utterances
from companion.training.hearing.rooms import Room

_ROOM_SEEDS = {Half.TUNING: range(100, 104), Half.HELD_OUT: range(8)}
_PHRASES = (DEFAULT_PHRASE, "view glass", "computer", "dogs are sitting", "Atlantis", "Chanhassen")
_CHILDREN_REPEATS = 3  # Few children say a marked phrase, so each is heard from three places.


@dataclass(frozen=True)
class Speech:
    half: Half
    wake_words: list[Utterance]
    children: list[Utterance]
    shouts: list[Utterance]
    babble: list[Utterance]
    read: list[Utterance]  # Both halves: no false call is allowed in any of it.


def load_speech(folder: Path, half: Half) -> Speech:
    return Speech(
        half,
        utterances(folder / "wake-words", half),
        [one for one in utterances(folder / "children", half) if one.phrase],
        [one for one in utterances(folder / "actors-noncommercial", half) if one.shouted],
        utterances(folder / "read-speech", half),
        utterances(folder / "read-speech", None),
    )


def figures(model: SpeechModel, speech: Speech, trials: int) -> Iterator[Figure]:
    """No figure has more than `trials` tries."""
    rooms = [Room(seed) for seed in _ROOM_SEEDS[speech.half][:trials]]
    spotting = SpottingTrials(model, rooms)
    yield spotting.heard("adults, wake words", speech.wake_words[:trials])
    yield spotting.heard("adults, shouts", speech.shouts[:trials])
    yield spotting.heard("children, in a sentence", (speech.children * _CHILDREN_REPEATS)[:trials])
    adults = speech.wake_words[::2] + speech.shouts
    yield spotting.heard("adults, in babble at 10 dB", adults[:trials], speech.babble)
    for phrase in _PHRASES:
        yield spotting.false_calls("read speech", speech.read[:trials], phrase)
    if synthetic.can_speak():
        yield from spotting.synthetic(speech.half, trials)
    yield from naming_figures(model, speech.shouts, rooms, trials)
