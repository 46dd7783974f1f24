"""The judge, on any facts at all."""

from itertools import compress

from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.calls import Call
from companion.game.cards import Card, Rank
from companion.game.facts import (
    CardElsewhere,
    FaceDown,
    FaceUp,
    FourOfAKind,
    HeldUp,
    Landed,
    Mixed,
)
from companion.game.piles import SeenCard
from companion.game.referee.judge import judge
from companion.game.referee.timing import Timing
from tests.game.tables import FOUR

SIDE = FOUR.sides[0]
TIMING = Timing.of(Call(2.0, "Ann"))
RANKS = list(Rank)[:4]
ACE = SeenCard(Card.parse("AS"), (0, 0), 20, 1)

SIDES, PILES, TIMES = st.sampled_from([0, 0, 0, 1]), st.integers(0, 3), st.floats(0, 5)
FACTS = st.one_of(
    st.builds(FaceUp, SIDES, PILES, TIMES),
    st.builds(FourOfAKind, SIDES, PILES, st.sampled_from(RANKS), TIMES),
    st.builds(HeldUp, SIDES, st.tuples(PILES, PILES), st.sampled_from(RANKS), TIMES, TIMES),
    st.builds(Mixed, SIDES, PILES, TIMES, TIMES),
    st.builds(CardElsewhere, SIDES, PILES, st.just(ACE), st.booleans(), TIMES, TIMES),
    st.builds(FaceDown, SIDES, PILES, TIMES, TIMES),
    st.builds(Landed, SIDES, PILES, TIMES, TIMES),
)
FINISHED = [fact for n in range(3) for fact in (FaceUp(0, n, 0), FourOfAKind(0, n, RANKS[n], 0))]


def is_true(facts):
    return judge(facts, SIDE, TIMING, callers={0}).is_true


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(FACTS, max_size=8), st.integers(0, 6), st.randoms(use_true_random=False))
def test_leaving_facts_out_never_turns_a_ruling_into_its_opposite(others, finished, random):
    facts = [*FINISHED[:finished], *others]
    fewer = list(compress(facts, (random.random() < 0.8 for _ in facts)))
    assert {is_true(facts), is_true(fewer)} != {True, False}
    assert is_true(random.sample(facts, len(facts))) is is_true(facts)


def test_no_facts_prove_nothing_and_facts_that_disagree_prove_nothing():
    late = Landed(0, 2, after=4)
    assert [is_true(facts) for facts in ([], FINISHED, [late], [*FINISHED, late])] == [
        None,
        True,
        False,
        None,
    ]


def test_a_pile_that_is_put_back_where_one_lay_after_the_call_is_not_late():
    assert [is_true([Landed(0, 2, after=9, since=since)]) for since in (1, 6)] == [False, None]


def test_one_rank_cannot_stand_for_two_piles_nor_two_ranks_for_one():
    assert is_true([*FINISHED[:5], FourOfAKind(0, 2, RANKS[0], 0)]) is None
    assert is_true([*FINISHED[:5], FourOfAKind(0, 1, RANKS[2], 0)]) is None


def test_a_camera_that_lags_accuses_nobody_of_what_its_lag_explains():
    lagging = Timing(TIMING.began, TIMING.grace_ends, TIMING.deadline, lag_s=1.6)
    assert judge([Landed(0, 2, after=4)], SIDE, lagging, callers={0}).is_true is None
