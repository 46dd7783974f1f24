"""One look at the sound from one moment on, and whether such looks add up to a call."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from companion.hearing.audio.onsets import prominence_db
from companion.hearing.audio.scene import Scene, Start
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import Floats
from companion.hearing.audio.takes import Take
from companion.hearing.phrase.fit import WEIGHTS, Fit, Phrase
from companion.hearing.phrase.host import HostLines
from companion.hearing.phrase.leniency import NEAR_THE_END, STRICT, Expect, Leniency
from companion.hearing.phrase.model import SpeechModel
from companion.hearing.phrase.openings import LEAD_S, Openings
from companion.hearing.phrase.overlap import second_voice

WORTH_A_LOOK = -4.0  # Evidence above which the sound is searched, cleaned up and read again.
TAKING_PART = -2.0  # Evidence that one voice, heard apart, is calling where a call is known to be.
PROMINENT_DB = 10.0  # A shout stands this far out from what came before, where chatter does not.

_CROWDED_SLACK_NATS = 6.0  # Under a second voice the model mishears, and rhymes are let go.
_LONG_PHRASE_WORDS = 3  # A shout that fits this many words is hardly ever some other remark,
_LONG_PHRASE_SLACK_NATS = 3.0  # so one of them may be this much more blurred.
_IN_HAND = 1.5  # Evidence and clearance together. Ordinary talk may scrape past each, but no more.
_SPARE = (1.0, 3.0)  # Evidence and clearance that the sound check's shouts should have in hand.
_MOST_LENIENCY = (2.0, 4.0)  # Beyond this, table talk would be taken for calls.
_OVER_THE_HOST_NATS = 2.0  # Its words are known to be sounding, and a call only may be.
_SURE_EVIDENCE = 2.0  # With nothing forgiven. Nearly every plain shout has far more,
_SURE_CLEARANCE = 2.0  # and no rhyme came within half a nat of this.


@dataclass(frozen=True)
class Score:
    """A call needs `evidence` and `clearance` (see `Fit`) of 0 or more."""

    evidence: float
    clearance: float
    bare: float  # The evidence of the words alone, however they stand out,
    bare_clearance: float  # and their clearance with nothing forgiven.
    prominence_db: float
    joined_at: float | None  # When a second voice joins in,
    crowding: float  # and how sure that is, from 0 to 1.


class Scorer:
    def __init__(self, model: SpeechModel, phrase: str) -> None:
        self.phrase = Phrase(model, phrase)
        self.openings = Openings(model, self.phrase)
        self.leniency = STRICT
        self.expected = Expect.UNKNOWN
        self.host = HostLines()
        self._fits: WeakKeyDictionary[Take, Fit] = WeakKeyDictionary()

    def score(self, sound: Sound, at: float, prominence: float | None = None) -> Score:
        prominence = prominence_db(sound, at) if prominence is None else prominence
        fit = self.phrase.fit(_from(sound, at, sound.end))
        bonus = WEIGHTS.prominence * float(np.clip(prominence, 0, PROMINENT_DB))
        joined_s, crowding = second_voice(fit.overlap)
        slack = min(1.0, 2 * crowding) * _CROWDED_SLACK_NATS + self.leniency.clearance
        if self.phrase.word_count >= _LONG_PHRASE_WORDS and prominence >= PROMINENT_DB:
            slack += _LONG_PHRASE_SLACK_NATS
        return Score(
            fit.evidence + bonus + self.leniency.evidence,
            fit.clearance + slack,
            fit.evidence,
            fit.clearance,
            prominence,
            None if joined_s is None else at - LEAD_S + joined_s,
            crowding,
        )

    def is_call(self, scores: Sequence[Score], located: bool) -> bool:
        near = self.expected is Expect.NEAR
        return is_call(scores, located, NEAR_THE_END.beyond(self.leniency) if near else STRICT)

    def is_faint(self, scores: Sequence[Score]) -> bool:
        """Whether a call is too doubtful to count against a player. With no camera, none is."""
        return self.expected is not Expect.UNKNOWN and not is_sure(scores)

    def score_apart(self, scene: Scene, voice: Start, others: list[Start]) -> Score:
        """One of two shouts, with the other turned down."""
        return self.score(scene.isolated(voice, others), voice.at, PROMINENT_DB)

    def is_the_hosts(self, sound: Sound, at: float) -> bool:
        """Whether words that the host was saying at this time fit the sound about as well."""
        said = set(self.host.runs_of_words(at, self.phrase.word_count))
        samples = _from(sound, at, sound.end)
        return bool(said) and self.phrase.lead_over(samples, said) < _OVER_THE_HOST_NATS

    def needed_by(self, players: Sequence[Sequence[Take]]) -> Leniency:
        """What lets each player's poorer shouts pass in this room, with something to spare."""
        needs = [np.zeros(2)]
        for takes in filter(None, players):
            for take in takes:
                if take not in self._fits:
                    self._fits[take] = self.phrase.fit(_from(take.sound, 0.0, take.sound.end))
            scores = [(self._fits[take].evidence, self._fits[take].clearance) for take in takes]
            needs.append(_SPARE - np.percentile(scores, 25, axis=0))
        return Leniency(*map(float, np.minimum(np.max(needs, axis=0), _MOST_LENIENCY)))


def is_call(scores: Sequence[Score], located: bool, more: Leniency = STRICT) -> bool:
    """One voice is scored several ways and averaged. Of two voices, either may be the clear one.

    `located` says that a second voice was found by where it came from.
    """
    if located or any(one.crowding for one in scores):
        return any(
            one.evidence >= -more.evidence and one.clearance >= -more.clearance for one in scores
        )
    evidence = max(one.evidence for one in scores) + more.evidence
    clearance = float(np.mean([one.clearance for one in scores])) + more.clearance
    return min(evidence, clearance) >= 0 and evidence + clearance >= _IN_HAND


def is_sure(scores: Sequence[Score]) -> bool:
    clearance = float(np.mean([one.bare_clearance for one in scores]))
    return max(one.bare for one in scores) >= _SURE_EVIDENCE and clearance >= _SURE_CLEARANCE


def _from(sound: Sound, start: float, end: float) -> Floats:
    return sound.between(start - LEAD_S, end).mono()
