"""Is the phrase heard, on time, and nothing else? One microphone, and no sound check."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from companion.hearing import DEFAULT_PHRASE, Listener, SpeechModel
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.measuring.hearing.figures import Figure
from companion.measuring.hearing.playing import play
from companion.training.hearing import synthetic
from companion.training.hearing.corpus import Half, Utterance
from companion.training.hearing.rooms import MONO, SEATS, Room, Shout

TABLE_TALK = ("James, go on!", "Is it gone?", "James, come on!", "Game's on!", "James!")
RHYMES = ("James gone!", "James won!", "James Brown!", "Jane Fonda!", "Chains on!")
_ON_TIME_S = 0.3
_TAIL_S = 1.5  # Enough for the listener to report without being flushed.


@dataclass
class SpottingTrials:
    model: SpeechModel
    rooms: Sequence[Room]
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def heard(
        self, test: str, takes: Sequence[Utterance], babble: Sequence[Utterance] = ()
    ) -> Figure:
        """With `babble`, four of those speakers talk at once, 10 dB below the call."""
        errors, delays, heard = [], [], 0
        for take in takes:
            at = max(take.onset, 1.0) + self.rng.uniform(0, 0.25)
            samples = self._record(take, at, babble)
            calls = play(Listener(self.model, take.phrase or ""), samples)
            heard += bool(calls)
            if calls and abs(calls[0][0].at - at) <= _ON_TIME_S:
                errors.append(abs(calls[0][0].at - at))
                delays.append(calls[0][1] - (at + take.end - take.onset))
        note = errors and (
            f"onset error {1000 * np.median(errors):.0f} ms (median), reported "
            f"{np.median(delays):.2f} s after its end (95%: {np.percentile(delays, 95):.2f} s)"
        )
        return Figure(test, len(takes), {"heard": heard, "on time": len(errors)}, note or "")

    def mistaken(self, test: str, takes: Sequence[Utterance]) -> Figure:
        listen = (play(Listener(self.model), self._record(take, 1.0, ())) for take in takes)
        return Figure(test, len(takes), {"taken for a call": sum(map(bool, listen))})

    def false_calls(self, test: str, speech: Sequence[Utterance], phrase: str) -> Figure:
        """Every other file is heard as it was recorded, and the rest in a room."""
        wrong, cost_s, length_s = 0, 0.0, 0.0
        for number, one in enumerate(speech):
            samples = self._record(one, 0.3, (), 0.3) if number % 2 else one.samples
            listener, before = Listener(self.model, phrase), time.process_time()
            wrong += len(play(listener, samples))
            cost_s += time.process_time() - before
            length_s += len(samples) / RATE_HZ
        note = f"{wrong} false calls in {length_s:.0f} s, {cost_s / length_s:.0%} of a core"
        return Figure(f"{test}, {phrase}", len(speech), {}, note)

    def synthetic(self, half: Half, trials: int) -> Iterator[Figure]:
        voices = synthetic.VOICES[half]
        calls = [
            synthetic.speak(DEFAULT_PHRASE + "!", voice, pace)
            for voice in voices
            for pace in (120, 145, 170, 195)
        ]
        yield self.heard(f"synthetic, {DEFAULT_PHRASE}", calls[:trials])
        for test, texts in (("table talk", TABLE_TALK), ("rhymes", RHYMES)):
            said = [synthetic.speak(text, voice) for text in texts for voice in voices]
            yield self.mistaken(f"synthetic, {test}", said[:trials])

    def _record(
        self, take: Utterance, at: float, babble: Sequence[Utterance], tail_s: float = _TAIL_S
    ) -> Floats:
        room = self.rooms[int(self.rng.integers(len(self.rooms)))]
        samples = room.record(
            [Shout(take, int(self.rng.integers(SEATS)), at)], MONO, self.rng, tail_s
        )
        if not babble:
            return samples
        talkers = [babble[index] for index in self.rng.permutation(len(babble))[:SEATS]]
        talk = [Shout(one, seat, -0.5, gain_db=20) for seat, one in enumerate(talkers)]
        noise = room.record(talk, MONO, self.rng)[: len(samples)]
        call = samples[int(at * RATE_HZ) : int((at + take.end - take.onset) * RATE_HZ)]
        return np.asarray(samples + noise * (call.std() / noise.std() / np.sqrt(10)), np.float32)
