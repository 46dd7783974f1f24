"""Decides whether a rise in the sound is a call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from companion.hearing.audio.onsets import dwarfed
from companion.hearing.audio.scene import Scene, Start
from companion.hearing.audio.sound import Sound
from companion.hearing.phrase.callers import Heard, first_caller_among
from companion.hearing.phrase.placing import SAME_START_S, place
from companion.hearing.phrase.scoring import (
    WORTH_A_LOOK,
    Score,
    Scorer,
)

_NEW_CALL = 4.0  # Evidence that a call needs while the end of another may still be sounding.


@dataclass(frozen=True)
class Later:
    """A call may begin at this later time, and more sound is needed to judge it."""

    at: float


@dataclass(frozen=True)
class Missed:
    """No call begins here. `evidence` is None if the rise was set aside without a verdict."""

    evidence: float | None = None


@dataclass(frozen=True)
class Past:
    """What was settled before this rise."""

    earliest: float  # No call may be traced back further.
    missed: Sequence[float]  # Rises that were found not to begin a call.
    echoing: bool  # An earlier call may still be sounding, whose end must not count again.


def judge_rise(
    scorer: Scorer, sound: Sound, at: float, scene_of: Callable[[Sound], Scene], past: Past
) -> Heard | Later | Missed:
    lead = sound.channel(sound.between(at, at + 0.4).loudest())
    if dwarfed(lead, at):
        return Missed()
    score = scorer.score(lead, at)
    if score.evidence < WORTH_A_LOOK:
        return Missed(score.evidence)

    scene = scene_of(sound)
    placed = place(scorer, scene, at, score, past.earliest)
    start, own, clearest = placed.start, placed.score, placed.clearest.at
    if start.at > at + SAME_START_S:
        return Later(start.at)
    if clearest < at - SAME_START_S and any(abs(clearest - t) < SAME_START_S for t in past.missed):
        return Missed()  # Looking at a rhyme again and again would let it through in the end.
    if past.echoing and own.evidence < _NEW_CALL:
        return Missed()
    nearby = [placed.clearest_score, score if abs(start.at - at) < SAME_START_S else own]
    scores = list(dict.fromkeys([own, *nearby]))
    others = scene.others(start, own.joined_at and max(own.joined_at, start.at))
    if not _is_confirmed(scorer, scene, start, others, scores):
        return Missed(max(score.evidence for score in scores))
    if scorer.is_the_hosts(scene.heard_at(start), start.at):
        # A call that comes during the host's line is traced back to it, as to a first caller.
        over = placed.clearest
        if clearest < start.at + SAME_START_S or scorer.is_the_hosts(
            scene.heard_at(over), clearest
        ):
            return Missed()
        return Heard(over, faint=scorer.is_faint([placed.clearest_score]))
    heard = first_caller_among(scorer, scene, start, others, scores)
    return replace(heard, faint=scorer.is_faint(scores))


def _is_confirmed(
    scorer: Scorer, scene: Scene, start: Start, others: list[Start], scores: list[Score]
) -> bool:
    """Adds to `scores`, whose first is from `start`, until they show a sure call or run out."""
    own, located = scores[0], any(other.located for other in others)
    called = scorer.is_call(scores, located)
    for voice in [start, *(other for other in others if other.lag is not None)]:
        if called and not scorer.is_faint(scores):
            break
        rest = [other for other in [start, *others] if other is not voice]
        scores.append(scorer.score(scene.isolated(voice, rest), voice.at, own.prominence_db))
        called = called or scorer.is_call(scores, located)
    return called
