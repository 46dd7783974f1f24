"""The table, the ledger and the judge, scored on kept looks of harsh games."""

import pytest

from tests.measuring.looks import SEEDS, refereed

LEFT_TO_THE_TABLE = {3}
"""The games that the referee cannot settle yet. Take one out when it can, and never add one."""


@pytest.mark.parametrize("seed", SEEDS)
def test_the_referee_loses_no_ground(seed):
    filmed, replayed = refereed(seed)
    rulings = tuple(ruling.decision.value for ruling in replayed.rulings)
    assert not {(False, "upheld"), (True, "rejected")} & set(
        zip(filmed.honest, rulings, strict=True)
    )
    if seed not in LEFT_TO_THE_TABLE:
        assert (rulings, replayed.winner) == (filmed.rulings, filmed.winner)
