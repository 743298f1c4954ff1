import numpy as np
import pytest

from engine.inputs import InputError
from engine.notebook import play
from engine.self_play.factors import TOLERANCE, factorise, for_player

LINE = np.linspace(0, 1, 300)[:, None]


def bell(xs, ys):
    return np.exp(-20 * (xs - ys.T) ** 2)


def test_factors_give_back_every_entry():
    factors = factorise(bell, LINE, LINE)
    assert factors.left.shape[1] < 25
    assert np.abs(factors.left @ factors.right.T - bell(LINE, LINE)).max() <= TOLERANCE
    loadings, rows = for_player(factors.left, factors.right)
    np.testing.assert_allclose(rows @ loadings, bell(LINE, LINE).T, atol=1e-6)


def test_one_odd_entry_is_not_smoothed_away():
    def table(xs, ys):
        return xs * ys.T + 1e-5 * ((xs == LINE[123]) & (LINE[77] == ys.T))

    factors = factorise(table, LINE, LINE)
    assert np.abs(factors.left @ factors.right.T - table(LINE, LINE)).max() <= TOLERANCE


def test_a_kink_has_no_thin_factors():
    assert factorise(lambda xs, ys: np.abs(xs - ys.T), LINE, LINE) is None


def test_new_nodes_join_only_if_they_fit():
    def table(xs, ys):
        return xs * ys.T + (xs == 0.1234) * np.sin(9 * ys.T)

    factors, ys = factorise(table, LINE, LINE), np.vstack([LINE, [0.777]])
    xs = np.vstack([LINE, [0.5555]])
    grown = factors.extended(table, xs, ys)
    np.testing.assert_allclose(grown.left @ grown.right.T, table(xs, ys), atol=1e-12)
    assert factors.extended(table, np.vstack([LINE, [0.1234]]), ys) is None


def test_expected_feedback_on_too_large_a_table_is_refused():
    with pytest.raises(InputError, match="coarser mesh"):
        play("absolute-distance", 10, feedback="expected", mesh=30_000)
