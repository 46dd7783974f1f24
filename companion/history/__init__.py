"""What is remembered between evenings: games, evidence, the open game and settings.

    history = History.open(data_folder(args.data_dir))     # or History.in_memory() for the demo
    history.remember("names", ["Ann", "Bob"])              # any JSON; `recall` reads it back
    history.save_open_game(game_id, state, log)            # `open_game` offers it after a crash
    history.save_evidence(game_id, 0, {"frame.jpg": jpeg})
    history.save_game(GameRecord(game_id, ...))            # again after any correction
    history.problem                                        # for the screen; None while all is well

Saving never raises, since play must go on. Every method may be called from any thread.
"""

from companion.history.records import (
    CorrectionRecord,
    GameRecord,
    How,
    RaceStep,
    RulingRecord,
    new_game_id,
)
from companion.history.store import History, data_folder

__all__ = [
    "CorrectionRecord",
    "GameRecord",
    "History",
    "How",
    "RaceStep",
    "RulingRecord",
    "data_folder",
    "new_game_id",
]
