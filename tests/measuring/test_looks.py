"""The table, the ledger and the judge, scored on kept looks of harsh games."""

import pytest

from tests.measuring.looks import SEEDS, refereed

LEFT_TO_THE_TABLE = {3}
"""The games that the referee cannot settle yet. Take one out when it can, and never add one."""

SEEN_IN_THE_HAND = {4: (("upheld",), "Fox")}
"""The script takes her squared eights to be unseen, but all four show in her hand at 4.2 s."""


@pytest.mark.parametrize("seed", SEEDS)
def test_the_referee_loses_no_ground(seed):
    filmed, replayed = refereed(seed)
    rulings = tuple(ruling.decision.value for ruling in replayed.rulings)
    assert not {(False, "upheld"), (True, "rejected")} & set(
        zip(filmed.honest, rulings, strict=True)
    )
    if seed not in LEFT_TO_THE_TABLE:
        right = SEEN_IN_THE_HAND.get(seed, (filmed.rulings, filmed.winner))
        assert (rulings, replayed.winner) == right
