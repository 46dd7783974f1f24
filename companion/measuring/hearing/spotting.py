"""Is the phrase heard, on time, and nothing else? One microphone, and no sound check."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from companion.hearing import DEFAULT_PHRASE, Expect, Listener, SpeechModel
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.measuring.hearing.figures import Figure
from companion.measuring.hearing.playing import play
from companion.training.hearing.corpus import Utterance
from companion.training.hearing.rooms import MONO, SEATS, Room, Shout

_ON_TIME_S = 0.3
_TAIL_S = 1.5  # Enough for the listener to report without being flushed.


@dataclass
class SpottingTrials:
    """`expected` is the table's state, as the camera would give it."""

    model: SpeechModel
    rooms: Sequence[Room]
    expected: Expect = Expect.UNKNOWN
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def heard(
        self, test: str, takes: Sequence[Utterance], babble: Sequence[Utterance] = ()
    ) -> Figure:
        """With `babble`, four of those speakers talk at once, 10 dB below the call."""
        errors, delays, heard, faint = [], [], 0, 0
        for take in takes:
            at = max(take.onset, 1.0) + self.rng.uniform(0, 0.25)
            calls = play(self._listener(take.phrase or ""), self._record(take, at, babble))
            heard += bool(calls)
            faint += bool(calls) and all(call.faint for call, _ in calls)
            if calls and abs(calls[0][0].at - at) <= _ON_TIME_S:
                errors.append(abs(calls[0][0].at - at))
                delays.append(calls[0][1] - (at + take.end - take.onset))
        note = errors and (
            f"onset error {1000 * np.median(errors):.0f} ms (median), reported "
            f"{np.median(delays):.2f} s after its end (95%: {np.percentile(delays, 95):.2f} s)"
        )
        outcomes = {"heard": heard, "on time": len(errors)}
        if self.expected is not Expect.UNKNOWN:
            outcomes["faint"] = faint
        return Figure(test, len(takes), outcomes, note or "")

    def mistaken(self, test: str, takes: Sequence[Utterance]) -> Figure:
        listen = (play(self._listener(), self._record(take, 1.0, ())) for take in takes)
        return Figure(test, len(takes), {"taken for a call": sum(map(bool, listen))})

    def false_calls(self, test: str, speech: Sequence[Utterance], phrase: str) -> Figure:
        """Every other file is heard as it was recorded, and the rest in a room."""
        wrong, cost_s, length_s = 0, 0.0, 0.0
        for number, one in enumerate(speech):
            samples = self._record(one, 0.3, (), 0.3) if number % 2 else one.samples
            listener, before = self._listener(phrase), time.process_time()
            wrong += len(play(listener, samples))
            cost_s += time.process_time() - before
            length_s += len(samples) / RATE_HZ
        note = f"{wrong} false calls in {length_s:.0f} s, {cost_s / length_s:.0%} of a core"
        return Figure(f"{test}, {phrase}", len(speech), {}, note)

    def talk(self, test: str, speech: Iterable[Utterance], seconds: float) -> Figure:
        """A sure call could accuse a player. A faint one can only win for a finished side."""
        faint, spoken, length_s = [], 0, 0.0
        for one in speech:
            samples = self._record(one, one.onset + 0.5, (), 1.0)
            faint += [call.faint for call, _ in play(self._listener(), samples)]
            spoken, length_s = spoken + 1, length_s + len(samples) / RATE_HZ
            if length_s >= seconds:
                break
        sure = faint.count(False)
        note = f"{sure} sure false calls and {sum(faint)} faint ones in {length_s:.0f} s"
        return Figure(test, spoken, {}, note)

    def host(self, test: str, lines: Sequence[Utterance], calls: Sequence[Utterance]) -> Figure:
        """The host says each line alone, and then with a call as loud as itself over it."""
        mistaken, heard = 0, 0
        for line, call in zip(lines, calls, strict=True):
            room, seats = self._room(), self.rng.permutation(SEATS)
            at = 1.0 + self.rng.uniform(0, line.end - line.onset)
            both = [Shout(line, seats[0], 1.0), Shout(call, seats[1], at)]
            alone, over = self._listener(), self._listener()
            for listener in (alone, over):
                listener.host_says(line.phrase or "", 1.0)
                listener.host_says("", 1.0 + line.end - line.onset)
            mistaken += bool(play(alone, room.record(both[:1], MONO, self.rng, _TAIL_S)))
            heard += bool(play(over, room.record(both, MONO, self.rng, _TAIL_S)))
        return Figure(test, len(lines), {"taken for a call": mistaken, "call heard over it": heard})

    def _listener(self, phrase: str = DEFAULT_PHRASE) -> Listener:
        listener = Listener(self.model, phrase)
        listener.expected = self.expected
        return listener

    def _room(self) -> Room:
        return self.rooms[int(self.rng.integers(len(self.rooms)))]

    def _record(
        self, take: Utterance, at: float, babble: Sequence[Utterance], tail_s: float = _TAIL_S
    ) -> Floats:
        room = self._room()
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
