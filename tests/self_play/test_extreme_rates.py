import pytest

from engine.inputs import InputError
from engine.notebook import game_from_formula, play


def played(size, rate):
    return play(game_from_formula(f"{size} * abs(x - y)", (0, 1)), 200, rate=rate, mesh=17)


@pytest.mark.parametrize(("size", "rate"), [(1e-300, 1e-100), (1e250, 1e100)])
def test_a_rate_that_no_number_can_hold_on_this_payoff_is_refused(size, rate):
    with pytest.raises(InputError, match="rate times the payoff's range"):
        played(size, rate)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("size", "rate"), [(1e-150, 1e-100), (1e150, 1e100)])
def test_other_extreme_rates_play_without_a_warning(size, rate):
    end = played(size, rate)
    assert end.value_lower <= size / 2 <= end.value_upper <= 1.001 * size
