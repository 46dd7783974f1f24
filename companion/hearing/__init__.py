"""Hears the call: the phrase, when the voice began, and whose it was.

All times are seconds on the caller's clock, the one that the frames share. Samples are floats
(-1 to 1) or integers, shaped (n,) or (n, channels), at any rate. Bad input raises `InputError`.

The model (about a second; the first time, a 43 MB download; safe in a background thread):

    model = load_model(folder=None, progress=lambda share: ...)

Live sound. `feed` runs the model, so call it from a worker thread, never from a request.
The other members answer at once, from any thread:

    listener = Listener(model, "James Bond", players=["Ann", "Bob"], voices=voices)
    calls = listener.feed(samples, rate, at)        # `at`: the block's first sample; gaps are fine
    calls = listener.feed(samples, rate, at, seat="Ann", clock_error_s=0.03)    # Ann's phone
    calls = listener.flush()                        # the sound has stopped: judge what is left
    listener.heard_until       # no call that began before this can still turn up (-inf at first)
    listener.voice_under_way   # a sound that may be a call is still being judged
    listener.level(seat=None)  # 0 to 1, for a meter
    listener.mute(start, end)  # the dashboard speaks or replays: nothing in this span is a call
    sound = listener.sound(start, end, seat=None)   # from the last 30 s, or None
    sound.waveform(points), sound.wav()             # for the photo finish, and to play back

A `Call` has `via=Via.VOICE`, an `error_s`, and `player=None` where the speaker is in doubt.
Phones are used while every player's phone is streaming; otherwise the table's microphone is.
`heard_until` stands still when sound stops arriving: `flush` then, and stop waiting for it.

The sound check. While `enrolling` names a player, each call is learnt as theirs:

    listener.enrolling = "Ann"    # None again once voices.count("Ann") reaches TAKES_WANTED
    voices = listener.voices      # a `Voices`, changed in place; it belongs to one phrase
    voices.forget("Ann")
    voices.report(players)        # a `Report`: how well they can be told apart, and advice
    save_voices(voices, data_dir), load_voices(data_dir, phrase), delete_voices(data_dir)

Recordings (`listen`, `replay --audio --voice`). Check the input first, then load the model:

    phrase = check_phrase(text)
    check_recording(path)
    voices = voices_from_options(["Ann=a1.wav,a2.wav", "Bob=b1.wav"], phrase)
    calls = calls_in_recording(path, model, phrase, voices)
    first_caller(calls)           # a name, or None where it cannot be told
"""

from companion.hearing.audio.sound import Sound
from companion.hearing.listener import Listener
from companion.hearing.phrase.fit import DEFAULT_PHRASE, check_phrase
from companion.hearing.phrase.model import SpeechModel, load_model
from companion.hearing.recordings import (
    calls_in_recording,
    check_recording,
    first_caller,
    voices_from_options,
)
from companion.hearing.speakers.store import delete_voices, load_voices, save_voices
from companion.hearing.speakers.voices import TAKES_WANTED, Report, Voices

__all__ = [
    "DEFAULT_PHRASE",
    "TAKES_WANTED",
    "Listener",
    "Report",
    "Sound",
    "SpeechModel",
    "Voices",
    "calls_in_recording",
    "check_phrase",
    "check_recording",
    "delete_voices",
    "first_caller",
    "load_model",
    "load_voices",
    "save_voices",
    "voices_from_options",
]
