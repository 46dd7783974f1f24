from typing import Literal

import pytest
from flask import Flask
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import InputError
from companion.web.body import FromDevice, Number, Whole, read_body, read_query

APP = Flask(__name__)


class Order(FromDevice):
    at: Number
    players: list[str] | None = None
    split: tuple[Whole, ...] = ()
    first_to: Whole | None = None
    teams: bool = True
    stage: Literal["deal", "set-up"] = "deal"


def read(**request):
    with APP.test_request_context(method="POST", **request):
        return (read_query if "query_string" in request else read_body)(Order)


def test_null_counts_as_left_out_and_unknown_fields_are_ignored():
    assert read(json={"at": 1, "teams": None, "device": None, "other": []}) == Order(1.0)


def test_a_whole_number_may_be_written_with_a_point():
    assert repr(read(json={"at": 1, "first_to": 2.0}).first_to) == "2"


def test_a_long_device_id_is_cut_short():
    assert read(json={"at": 1, "device": "x" * 999}).device == "x" * 64


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        *(
            ({"at": bad}, '"at" must be a number.')
            for bad in (None, "1", True, 2e12, 10**400, float("nan"))
        ),
        ({"first_to": 2.5}, '"first_to" must be a whole number.'),
        ({"players": ["Ann", 1]}, '"players" must be a list of texts.'),
        ({"split": [7, None]}, '"split" must be a list of whole numbers.'),
        ({"teams": 1}, '"teams" must be true or false.'),
        ({"device": 7}, '"device" must be text.'),
        ({"stage": "`$.at`"}, '"stage" must be one of deal, set-up.'),
    ],
)
def test_a_refusal_names_the_field_in_plain_words(fields, refusal):
    with pytest.raises(InputError) as refused:
        read(json={"at": 1, **fields})
    assert str(refused.value) == refusal


def test_a_body_that_is_not_json_is_refused():
    with pytest.raises(InputError, match="content type"):
        read(data={"at": "1"})


def test_a_query_is_read_like_a_body():
    assert read(query_string="at=1e-3&first_to=3.0&device=12") == Order(
        0.001, first_to=3, device="12"
    )


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "null", "soon"])
def test_a_query_takes_only_finite_numbers(text):
    with pytest.raises(InputError, match='"at" must be a number'):
        read(query_string={"at": text})


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(Order.__struct_fields__), JSON)
def test_any_value_is_either_read_or_refused_by_name(name, value):
    try:
        assert isinstance(read(json={"at": 1, name: value}), Order)
    except InputError as refusal:
        assert str(refusal).startswith(f'"{name}" must be ')
