from dataclasses import replace

from companion.history import CorrectionRecord, GameRecord, RaceStep, RulingRecord

FULL_GAME = GameRecord(
    id="first",
    started_at=1_700_000_000.0,
    duration_s=94.5,
    sides=(("Ann",), ("Bob",)),
    winning_side=1,
    winner="Bob",
    reason="All six piles are four of a kind.",
    rulings=(
        RulingRecord(80.25, "Ann", "rejected", "A nine is among the sixes.", "voice"),
        RulingRecord(94.5, "Bob", "upheld", "All six piles are four of a kind.", "key"),
    ),
    corrections=(CorrectionRecord(82.0, "Ann's pile 3 is four of a kind.", undone=True),),
    race=(
        *(RaceStep(at, 0, piles) for piles, at in enumerate([12.0, 25.0, 41.0, 58.0, 70.0], 1)),
        *(RaceStep(at, 1, piles) for piles, at in enumerate([20, 31, 38, 66, 85, 94.0], 1)),
    ),
)

TEAMS = (("Ann", "Cy"), ("Bob", "Di"))
AWKWARD_NAMES = ("<img src=x onerror=alert(1)>", "O'Neil\"; DROP TABLE games;--", "=1+1", "Zoë 🂡")


def game(number, **changes):
    started_at = FULL_GAME.started_at + 600 * number
    usual = {"id": f"game{number}", "started_at": started_at, "needed": (), "head_starts_s": ()}
    return replace(FULL_GAME, **usual | changes)


def solo(number, name="Ann", piles=6, **changes):
    alone = {"sides": ((name,),), "needed": (piles,), "winning_side": 0, "winner": name}
    return game(number, **alone | {"rulings": (), "corrections": (), "race": ()} | changes)
