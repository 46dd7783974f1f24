"""Decides whether a call begins at a given moment, exactly when, and who joined in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from companion.hearing.onsets import dwarfed, louder_later, prominence_db
from companion.hearing.overlap import second_voice
from companion.hearing.phrase import Fit, Phrase
from companion.hearing.scene import Scene, Start
from companion.hearing.sound import Sound
from companion.hearing.spectra import Floats
from companion.hearing.takes import Take

REACH_S = (
    0.6  # A call may turn out to have begun this long before or after the rise that led to it.
)
LEAD_S = 0.08  # The model hears a word best with this much sound before it.

# Evidence is in log-odds, as `Fit.evidence`; a call needs 0.
_WORTH_A_LOOK = -4.0  # Above this the sound is cleaned up and heard again.
_PROMINENCE_A_DB = 0.34  # A shout stands out from what came before, where chatter does not.
_FULL_PROMINENCE_DB = 10.0
_PLAIN_LEAD_NATS = -1.5  # Words this near to being the model's own choice need no other evidence.
_CROWDED_SLACK_NATS = 5.0  # Under a second voice the model mishears, and rhymes are let go.

_OPENING_S = 0.3
_OPENS_NATS = 2.3  # Other speech stays under this nine times in ten.
_NEW_CALL = 4.0  # While a call's end may still be sounding, a new one must be plainer.
_SAME_START_S = 0.13  # A consonant and its vowel rise apart by up to this.
_SAME_READING_S = 0.03  # Windows nearer than this read the same.
_STILL_GOOD_SHARE = 0.3
_STILL_GOOD = (1.5, 4.5)
_AS_GOOD = 1.5  # Readings of one shout differ by this much.

_OUT_OF_QUIET_DB = 10.0  # A shout that stands out less than this began amid other sound,
_IN_TALK_ERROR_S = 0.08  # which hides its first consonant.
_LEAST_ALONE_S = 0.08  # Less of a voice than this cannot be named by its sound.
_WHOLE_S = 0.6  # More than this adds nothing.

_SPARE = (4.0, 1.5)  # Evidence and clearance that the sound check's shouts should have in hand.
_MOST_LENIENCY = (2.0, 4.0)  # Beyond this, table talk would be taken for calls.


@dataclass(frozen=True)
class Leniency:
    """What this table's own shouts need, in evidence and in clearance, beyond the usual."""

    evidence: float = 0.0
    clearance: float = 0.0


@dataclass(frozen=True)
class Heard:
    start: Start
    alone_s: float  # How much of its beginning is this voice alone, and fit to be named by.
    others: list[Start] = field(default_factory=list)  # Voices that may be calls too.
    joined: bool = False  # It began during another call.


@dataclass(frozen=True)
class Later:
    """A call may begin at this later time, and more sound is needed to judge it."""

    at: float


@dataclass(frozen=True)
class Missed:
    evidence: float


class Judge:
    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase
        self.leniency = Leniency()
        self._fits: WeakKeyDictionary[Take, Fit] = WeakKeyDictionary()

    def needed_by(self, players: Sequence[Sequence[Take]]) -> Leniency:
        """What lets each player's usual shout, as this room carries it, pass with room to spare."""
        needs = [(0.0, 0.0)]
        for takes in filter(None, players):
            for take in takes:
                if take not in self._fits:
                    self._fits[take] = self.phrase.fit(_from(take.sound, 0.0))
            scores = [(self._fits[take].evidence, self._fits[take].clearance) for take in takes]
            needs.append(tuple(_SPARE - np.median(scores, axis=0)))
        return Leniency(*map(float, np.minimum(np.max(needs, axis=0), _MOST_LENIENCY)))

    def first(
        self,
        sound: Sound,
        at: float,
        scene_of: Callable[[Sound], Scene],
        earliest: float,
        judged: Sequence[float],
        echoing: bool,
    ) -> Heard | Later | Missed:
        """Judges the sound that rises at `at`. No call is traced back before `earliest`.

        `judged` are the rises that were already found not to begin a call.
        `echoing` says that an earlier call may still be sounding, whose end must not count again.
        """
        lead = sound.channel(sound.between(at, at + 0.4).loudest())
        if dwarfed(lead, at):
            return Missed(-np.inf)
        reading = self._read(lead, at)
        if reading.evidence < _WORTH_A_LOOK:
            return Missed(reading.evidence)

        # The model skips over noise and stray words, so it reads the phrase well from any earlier
        # moment. The call begins at the last start from which it still does.
        scene = scene_of(sound)
        starts = scene.starts(max(earliest, at - REACH_S), sound.end - _OPENING_S)
        readings = {
            start: reading
            if abs(start.at - at) < _SAME_READING_S and start.seat is None
            else self._read(scene.heard_at(start), start.at)
            for start in starts
        }
        if not any(abs(start.at - at) < _SAME_START_S for start in starts):
            readings[scene.start(at)] = reading
        best = max(one.bare for one in readings.values())
        good = best - np.clip(_STILL_GOOD_SHARE * (best - _WORTH_A_LOOK), *_STILL_GOOD)
        last = max((start for start in readings if readings[start].bare >= good), key=_time)
        if last.at < at - _SAME_START_S and any(abs(last.at - t) < _SAME_START_S for t in judged):
            return Missed(-np.inf)
        leading = (one for one in starts if self._leads(scene, one, last, readings))
        start = next(leading, last)
        if start.at > at + _SAME_START_S:
            return Later(start.at)
        own = readings[start]
        if echoing and own.evidence < _NEW_CALL:
            return Missed(-np.inf)
        if own.prominence_db < _OUT_OF_QUIET_DB and louder_later(lead, start.at):
            return Missed(-np.inf)  # The model has guessed the phrase from a shout just begun.
        nearby = [readings[last], *([reading] if abs(start.at - at) < _SAME_START_S else [])]
        return self._from_start(scene, start, own, nearby)

    def _leads(
        self, scene: Scene, start: Start, last: Start, readings: Mapping[Start, "_Reading"]
    ) -> bool:
        """Whether a call begins at `start`, although the phrase can still be read from `last`."""
        ahead_s, own, later = last.at - start.at, readings[start], readings[last]
        if not 0 < ahead_s < REACH_S + _SAME_START_S:
            return False
        if start.seat != last.seat and start.seat and last.seat:
            return self._calls(scene, start, last)
        if ahead_s < _SAME_START_S:
            return True
        if own.prominence_db < _OUT_OF_QUIET_DB or own.evidence < _WORTH_A_LOOK:
            return False
        if ahead_s < _OPENING_S and own.bare > later.bare - _AS_GOOD:
            return True  # A weak first syllable, which the model can do without.
        # In a race the first voice goes on under the second, and opens as the phrase does.
        racing = later.joined_at is not None and later.joined_at < last.at + _OPENING_S
        opening = _from(scene.heard_at(start), start.at, _OPENING_S)
        return racing and self.phrase.opening(opening) > _OPENS_NATS

    def _from_start(
        self, scene: Scene, start: Start, own: "_Reading", nearby: list["_Reading"]
    ) -> Heard | Missed:
        joined_at = None if own.joined_at is None else max(own.joined_at, start.at)
        others = scene.others(start, joined_at)
        crowded = joined_at is not None
        readings = [own, *(one for one in nearby if one is not own)]
        for voice in [start, *(other for other in others if other.lag is not None)]:
            if not _passes(readings, crowded):
                rest = [other for other in [start, *others] if other is not voice]
                readings.append(
                    self._read(scene.isolated(voice, rest), voice.at, own.prominence_db)
                )
        if not _passes(readings, crowded):
            return Missed(max(reading.evidence for reading in readings))

        if own.prominence_db < _OUT_OF_QUIET_DB and start.seat is None:
            start = replace(start, error_s=_IN_TALK_ERROR_S)
            if joined_at is not None and joined_at < start.at + _LEAST_ALONE_S:
                return Heard(start, _OPENING_S)  # The second voice is the chatter from before.
        alone_s = _WHOLE_S if joined_at is None else min(_WHOLE_S, joined_at - start.at)
        return Heard(start, alone_s if alone_s >= _LEAST_ALONE_S else 0.0, others)

    def joiner(self, scene: Scene, start: Start, first: Start) -> Heard | None:
        """A voice that began during a call, if it is calling too, and not just talking."""
        return Heard(start, 0.0, joined=True) if self._calls(scene, start, first) else None

    def _calls(self, scene: Scene, start: Start, other: Start) -> bool:
        reading = self._read(scene.isolated(start, [other]), start.at, _FULL_PROMINENCE_DB)
        return _passes([reading], crowded=True)

    def _read(self, sound: Sound, at: float, prominence: float | None = None) -> "_Reading":
        prominence = prominence_db(sound, at) if prominence is None else prominence
        fit = self.phrase.fit(_from(sound, at))
        bonus = _PROMINENCE_A_DB * float(np.clip(prominence, 0, _FULL_PROMINENCE_DB))
        evidence = max(fit.evidence + bonus, fit.lead - _PLAIN_LEAD_NATS)
        joined_s = second_voice(fit.overlap)
        return _Reading(
            fit.evidence,
            evidence + self.leniency.evidence,
            fit.clearance + self.leniency.clearance,
            prominence,
            None if joined_s is None else at - LEAD_S + joined_s,
        )


@dataclass(frozen=True)
class _Reading:
    bare: float  # The evidence of the words alone, however they stand out.
    evidence: float
    clearance: float
    prominence_db: float
    joined_at: float | None  # When a second voice joins in.


def _passes(readings: Sequence[_Reading], crowded: bool) -> bool:
    """One voice is read several ways and averaged. Of two, either may be the clear one."""
    if crowded:
        return any(one.evidence >= 0 and one.clearance >= -_CROWDED_SLACK_NATS for one in readings)
    clearance = sum(one.clearance for one in readings)
    return max(one.evidence for one in readings) >= 0 and clearance >= 0


def _time(start: Start) -> float:
    return start.at


def _from(sound: Sound, at: float, length_s: float = 3.5) -> Floats:
    return sound.between(at - LEAD_S, at + length_s).mono()
