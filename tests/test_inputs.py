import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.games.catalogue import find_game
from engine.inputs import InputError, read_count, read_number
from engine.runs.spec import PlaySpec, read_spec


@pytest.mark.parametrize(
    "typed",
    ["1e6", "1E+6", "1,000,000", "1 000 000", "1\u202f000\u202f000", "1_000_000", "1.000.000",
     "10^6", "10**6", "10⁶", "1×10^6", " 1000000.0\n", "１００００００", 1e6],
)  # fmt: skip
def test_a_million_as_people_type_it(typed):
    assert read_count(typed) == 10**6


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0.006", 0.006), ("1e-3", 0.001), (".5", 0.5), ("−2", -2), ("+3.", 3), ("2×10⁻³", 0.002)],
)
def test_numbers_are_taken_as_typed(typed, value):
    assert read_number(typed) == value


@pytest.mark.parametrize(
    ("read", "typed", "cause"),
    [
        (read_number, "", "Enter a number"),
        (read_number, None, "Enter a number"),
        (read_number, "0,5", "decimal point"),
        (read_number, "1,500", "could be 1500 or 1.500"),
        (read_number, "nan", "not a number"),
        (read_number, "1e999", "too large"),
        (read_number, True, "not a number"),
        (read_count, "10.000", "could be 10000 or 10"),
        (read_count, "2.5", "not a whole number"),
        (read_count, "9" * 100, "at most 60 characters"),
    ],
)
def test_a_message_names_the_cause(read, typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_survives_being_written_out(number):
    assert read_number(repr(number)) == read_number(number) == number


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("rounds", "0", "between 1 and"),
        ("rounds", "-5", "between 1 and"),
        ("rounds", "", "Enter a number"),
        ("seed", "1.5", "whole number"),
        ("mesh", "1e9", "100,000"),
        ("learner_x", "entrpy", "Did you mean 'entropy'"),
        ("learner_y", "norm:1", "between 1.0001 and 10"),
        ("rate_x", "0,5,0,5", "decimal points"),
        ("rate_x", "0,0.5", "positive"),
        ("rate_y", "1,2", "between 0"),
        ("feedback", "expectd", "Did you mean 'expected'"),
        ("version", 2, "Upgrade"),
    ],
)
def test_a_bad_setting_names_its_field(field, typed, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_spec({"game": find_game("g2"), field: typed})
    assert refusal.value.field == field


def test_a_misspelt_setting_is_never_a_silent_default():
    with pytest.raises(InputError, match="Did you mean 'rounds'"):
        read_spec({"game": find_game("g2"), "round": 5})


def test_spellings_of_one_run_share_a_key():
    plain = PlaySpec(game=find_game("g2"), rounds=1000, learner_x="norm:2", rate_x="2,0.5")
    typed = {"rounds": "1e3", "learner_x": "Norm:2.0", "rate_x": " 2.0 , .5"}
    assert read_spec({"game": find_game("g2"), **typed}).key == plain.key
    assert read_spec(plain.model_dump(mode="json")).key == plain.key
    assert plain.model_copy(update={"seed": 1}).key != plain.key
