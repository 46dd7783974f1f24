"""How clearly a sound begins with the table's phrase."""

import re

from companion.errors import InputError
from companion.hearing.model import SpeechModel
from companion.hearing.spectra import Floats

DEFAULT_PHRASE = "James Bond"
LONGEST_PHRASE = 40  # Characters: about what can be shouted in two seconds.


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['\u2019-][^\W_]+)*", text)


def check_phrase(text: str) -> str:
    """The phrase without its punctuation. Raises InputError if it cannot be listened for."""
    phrase = " ".join(words_of(text))
    if not phrase:
        raise InputError("The phrase to listen for needs at least one word.")
    if len(phrase) > LONGEST_PHRASE:
        raise InputError(f"The phrase is too long to shout: keep it to {LONGEST_PHRASE} letters.")
    return phrase


class Phrase:
    def __init__(self, model: SpeechModel, text: str) -> None:
        self._model = model
        self._tokens = model.tokens(" " + check_phrase(text))

    def clarity(self, samples: Floats) -> float:
        reading = self._model.read(self._model.encode(samples), self._tokens)
        scores = reading.log_probabilities[range(len(self._tokens)), self._tokens]
        return float(scores.mean()) + 2.5
