"""Who called first? Actors' shouts, enrolled and tested on different takes, end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from companion.game.calls import Call
from companion.hearing import TAKES_WANTED, Listener, Sound, SpeechModel, Voices, first_caller
from companion.hearing.audio.spectra import RATE_HZ
from companion.hearing.audio.takes import take_in
from companion.measuring.hearing.figures import Figure
from companion.measuring.hearing.playing import CLOCK_ERROR_S, play, play_on_phones
from companion.training.hearing.corpus import Utterance
from companion.training.hearing.rooms import MONO, PHONES, POSES, SEATS, STEREO, Room, Shout

_INPUTS = {"one microphone": MONO, "stereo": STEREO, "a phone each": PHONES}
_SHOUT_GAIN_DB = 3  # Each shout is up to this much louder or quieter,
_PHONE_GAIN_DB = 6  # and so is each phone.
_CALLS_A_TABLE = 4
_GASP_DB = 27  # A take that falls this far below its peak right after its onset began with a gasp.


@dataclass(frozen=True)
class _Table:
    room: Room
    seats: dict[str, int]
    unheard: dict[str, list[Utterance]]  # The takes that were not enrolled.
    voices: Voices


def naming_figures(
    model: SpeechModel, shouts: Sequence[Utterance], rooms: Sequence[Room], trials: int
) -> Iterator[Figure]:
    for players, count in ((2, trials), (4, (trials + 1) // 2)):
        for name, microphones in _INPUTS.items():
            for gap_s in (None, 0.2, 0.05) if microphones is PHONES else (None, 0.2):
                rng = np.random.default_rng([players, len(microphones), round(1000 * (gap_s or 0))])
                tries = _tries(model, shouts, rooms, microphones, players, gap_s, rng)
                race = f"{1000 * gap_s:.0f} ms apart" if gap_s else "alone"
                yield _figure(f"{players} players, {name}, {race}", list(islice(tries, count)))


def onlooker_figures(
    model: SpeechModel, shouts: Sequence[Utterance], rooms: Sequence[Room], trials: int
) -> Iterator[Figure]:
    """Two players have done the sound check, and a third voice calls."""
    for name, microphones in _INPUTS.items():
        if microphones is not PHONES:
            tries = _onlookers(model, shouts, rooms, microphones, np.random.default_rng(3))
            ends = [
                "named as a player" if first_caller(calls) else "someone" if calls else "not heard"
                for calls in islice(tries, trials)
            ]
            outcomes = {end: ends.count(end) for end in ("someone", "named as a player")}
            yield Figure(f"an onlooker, {name}", trials, outcomes)


def _onlookers(
    model: SpeechModel,
    shouts: Sequence[Utterance],
    rooms: Sequence[Room],
    microphones: list[int],
    rng: np.random.Generator,
) -> Iterator[list[Call]]:
    while True:
        table = _sit_down(shouts, rooms[int(rng.integers(len(rooms)))], microphones, 3, rng)
        *players, onlooker = table.seats
        for take in table.unheard[onlooker]:
            shout = Shout(take, table.seats[onlooker], 0.7, POSES - 1)
            listener = Listener(model, table.voices.phrase, players, table.voices)
            yield [call for call, _ in play(listener, table.room.record([shout], microphones, rng))]


def _figure(test: str, tries: Sequence[tuple[list[str], list[Call]]]) -> Figure:
    outcomes = dict.fromkeys(("right", "wrong", "cannot tell", "not heard", "every call"), 0)
    for callers, calls in tries:
        first = first_caller(calls)
        named = "right" if first == callers[0] else "wrong" if first else "cannot tell"
        outcomes[named if calls else "not heard"] += 1
        outcomes["every call"] += len(calls) == len(callers)
    return Figure(test, len(tries), outcomes)


def _tries(
    model: SpeechModel,
    shouts: Sequence[Utterance],
    rooms: Sequence[Room],
    microphones: list[int],
    players: int,
    gap_s: float | None,
    rng: np.random.Generator,
) -> Iterator[tuple[list[str], list[Call]]]:
    """Endless tries: who really called, in order, and what was heard."""
    while True:
        table = _sit_down(shouts, rooms[int(rng.integers(len(rooms)))], microphones, players, rng)
        names = list(table.seats)
        for _ in range(_CALLS_A_TABLE):
            callers = [names[index] for index in rng.permutation(players)[: 2 if gap_s else 1]]
            at, called = rng.uniform(0.6, 0.9), []
            for order, name in enumerate(callers):
                # After a gasp, the marked onset does not say who was first.
                takes = [take for take in table.unheard[name] if not (gap_s and gasps(take))]
                take, gain_db = takes[int(rng.integers(len(takes)))], _gain(rng, _SHOUT_GAIN_DB)
                start = at + order * (gap_s or 0)
                called.append(Shout(take, table.seats[name], start, POSES - 1, gain_db))
            listener = Listener(model, table.voices.phrase, names, table.voices)
            if microphones is PHONES:
                heard = table.room.record(called, [PHONES[s] for s in table.seats.values()], rng)
                heard *= [10 ** (_gain(rng, _PHONE_GAIN_DB) / 20) for _ in names]
                errors_s = list(rng.uniform(-CLOCK_ERROR_S, CLOCK_ERROR_S, players))
                yield callers, play_on_phones(listener, heard, errors_s)
            else:
                heard = table.room.record(called, microphones, rng)
                yield callers, [call for call, _ in play(listener, heard)]


def _sit_down(
    shouts: Sequence[Utterance],
    room: Room,
    microphones: list[int],
    players: int,
    rng: np.random.Generator,
) -> _Table:
    """Speakers drawn at random, so that nearly half of all pairs are of one sex."""
    speakers = sorted({shout.speaker for shout in shouts})
    names = [speakers[index] for index in rng.permutation(len(speakers))[:players]]
    seats = dict(zip(names, map(int, rng.permutation(SEATS)), strict=False))
    voices, unheard = Voices(shouts[0].phrase or ""), {}
    for name, seat in seats.items():
        own = [shout for shout in shouts if shout.speaker == name]
        own = [own[index] for index in rng.permutation(len(own))]
        unheard[name] = own[TAKES_WANTED:]
        for number, shout in enumerate(own[:TAKES_WANTED] if microphones is not PHONES else []):
            heard = room.record([Shout(shout, seat, 0.4, number % (POSES - 1))], microphones, rng)
            if take := take_in(Sound(heard)):
                voices.learn(name, take)
    if any(all(map(gasps, takes)) for takes in unheard.values()):
        return _sit_down(shouts, room, microphones, players, rng)
    return _Table(room, seats, unheard, voices)


def gasps(take: Utterance) -> bool:
    voice = take.samples[int(take.onset * RATE_HZ) :]
    power = voice[: len(voice) // 320 * 320].reshape(-1, 320).var(axis=1)
    return bool(power[3:12].min() < power.max() * 10 ** (-_GASP_DB / 10))


def _gain(rng: np.random.Generator, most_db: float) -> float:
    return rng.uniform(-most_db, most_db)
