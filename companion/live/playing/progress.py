"""All that a game needs, beside its log, to be taken up again."""

import time
from dataclasses import dataclass, field

from companion.game.ledger.tally import KnownPile
from companion.history import CorrectionRecord, RaceStep, RulingRecord, new_game_id
from companion.live.playing.game_clock import GameClock


@dataclass(frozen=True)
class Progress:
    """Format 1 kept no log, but `calls` as they were ruled and the sides that were `out`.

    It has none of the fields from `clock` on. `at` is when this was taken.
    """

    id: str = field(default_factory=new_game_id)
    started_unix: float = field(default_factory=time.time)
    elapsed_s: float = 0.0
    calls: tuple[RulingRecord, ...] = ()
    corrections: tuple[CorrectionRecord, ...] = ()
    race: tuple[RaceStep, ...] = ()
    out: tuple[int, ...] = ()
    clock: GameClock | None = None
    at: float = 0.0
    paused: bool = False
    piles: tuple[KnownPile, ...] = ()
    next_pile_id: int = 1
