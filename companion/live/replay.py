"""Refereeing a recording, as fast as it can be read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from companion.game.calls import Call
from companion.game.fouls import Foul
from companion.game.house import HouseRules
from companion.game.lineup import LineUp
from companion.game.ownership import PileOwners
from companion.game.rulings import Outcome, Ruling
from companion.live.play import Play
from companion.live.tracked_frames import Lookout
from companion.media.pictures import Picture
from companion.vision.reading.recogniser import Recogniser


@dataclass(frozen=True)
class Replayed:
    """`rulings` are in time order. `fouls` holds each foul's first mention, with its time."""

    rulings: tuple[Ruling, ...]
    outcome: Outcome | None
    fouls: tuple[tuple[float, Foul], ...]

    @property
    def winner(self) -> str | None:
        return self.outcome.winner if self.outcome else None


def replay(
    frames: Iterable[tuple[float, Picture]],
    line_up: LineUp,
    calls: Iterable[Call],
    recogniser: Recogniser,
) -> Replayed:
    """Rule on `calls` from timed BGR frames, with the default seats. It stops at a win.

    A ruling's `finding.at` is the time of the frame that settled it.
    """
    lookout, owners, play = (
        Lookout(recogniser),
        PileOwners(line_up),
        Play(line_up, HouseRules(), 0.0),
    )
    for call in calls:
        play.referee.hear(call)
    play.referee.heard_until(math.inf)
    fouls: list[tuple[float, Foul]] = []
    for at, picture in frames:
        before = play.fouls
        play.see(owners.seat(lookout.look(picture, at).view))
        fouls += [(at, foul) for foul in play.fouls if foul not in before]
        if play.referee.outcome:
            break
    play.referee.close()
    return Replayed(play.referee.rulings, play.referee.outcome, tuple(fouls))
