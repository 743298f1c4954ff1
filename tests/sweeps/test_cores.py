"""Sweeps on this machine, against closed forms and against the same runs made alone."""

import numpy as np
import pytest

from engine.games.catalogue import find_game
from engine.runs.frames import pack, unpack
from engine.runs.slices import complete
from engine.sweeps.bands import over_seeds
from engine.sweeps.cores import Interrupted, compute_sweep
from engine.sweeps.points import Point
from engine.sweeps.slices import advance_point
from engine.sweeps.sweep import Sweep
from tests.support.runs import frames_of
from tests.support.sweeps import chase, chase_value, exactly, played, solved


def test_the_value_matches_its_closed_form_at_every_point():
    sweep = compute_sweep(solved(a="0:2:21"), workers=1)
    assert [row["a"] for row in sweep.rows] == [step / 10 for step in range(21)]
    for row, point in zip(sweep.rows, sweep.points, strict=True):
        assert row["proved"]
        assert row["value_lower"] - 1e-15 <= chase_value(row["a"]) <= row["value_upper"] + 1e-15
        assert row["gap"] < 1e-6
        if row["a"] != 1:
            assert point.support(0).is_pure == (row["a"] > 1)
    mixed = sweep.points[5].support(0)
    assert np.allclose([mixed.atoms.ravel(), mixed.weights], [[-1, 1], [0.5, 0.5]], atol=1e-5)


def test_a_density_keeps_its_shape():
    """In a silent duel each fires with density 1/(4x³) on [1/3, 1]."""
    duel = find_game("silent-duel")
    game = duel.edited(payoff=f"({duel.payoff}) + c")
    support = compute_sweep(solved(game, c="0"), workers=1).points[0].support(0)
    ends = np.linspace(0, 1, 101)[1:]
    assert np.abs(support.bins[0].cumsum() - (9 / 8 - 1 / (8 * ends**2)).clip(0)).max() < 0.05


def test_each_point_is_the_same_run_alone():
    spec = played(a="0,2", learner="entropy,gp", seed="3,4")
    sweep = compute_sweep(spec, workers=1)
    assert list(sweep.rows[5].values())[:3] == [2, "entropy", 4]
    for index, (row, point) in enumerate(zip(sweep.rows, sweep.points, strict=True)):
        alone = complete(spec.point(index))
        assert alone["spec"]["game"]["parameters"] == {"a": row["a"]}
        assert (alone["spec"]["learner_y"], alone["spec"]["seed"]) == (row["learner"], row["seed"])
        for name in ("value_lower", "value_upper", "gap", "payoff"):
            assert row[name] == alone[name]
        frames = frames_of(spec.point(index))
        assert point.curves["gap"].tolist() == [frame.numbers["gap"] for frame in frames]


@pytest.mark.parametrize("spec", [played(seed="1"), solved(a="0.3")], ids=["play", "solve"])
def test_slicing_a_point_changes_nothing(spec):
    checkpoint, slices = None, 0
    while checkpoint or not slices:
        piece = advance_point(spec, 0, checkpoint and unpack(checkpoint), 0)
        checkpoint, slices = piece.checkpoint and pack(piece.checkpoint), slices + 1
    sliced = Sweep.of(spec, map(Point.of, piece.frames))
    assert exactly(sliced) == exactly(compute_sweep(spec, workers=1))


def test_one_failed_point_does_not_stop_the_rest():
    sweep = compute_sweep(solved(chase(payoff="(x-y)^2/a"), a="1,0,2"), workers=1)
    first, failed, last = sweep.rows
    assert (first["value_upper"], last["value_upper"]) == pytest.approx((1, 0.5), abs=1e-6)
    assert failed["gap"] is None
    assert "zero" in failed["error"]
    assert first.keys() == failed.keys()


def test_an_interrupt_hands_over_what_had_finished():
    def interrupt(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        compute_sweep(solved(a="0:1:4"), 1, interrupt)
    assert len(stop.value.sweep.rows) == 2
    assert not stop.value.sweep.finished


def test_bands_are_quantiles_over_seeds_and_slopes_fit_a_power_law():
    spec, t = played(learner="entropy,rm", seed="0-10"), np.geomspace(1, 1e4, 41).round()
    points = [
        Point(index, arrays={"curve.round": t, "curve.gap": (1 + seed) * t ** -(0.5 + learner / 2)})
        for index in range(spec.size)
        for learner, seed in [spec.places(index)]
    ]
    first, second = over_seeds(spec, points)
    assert (first.settings, second.settings) == ({"learner": "entropy"}, {"learner": "rm"})
    assert (first.low[0], first.median[0], first.high[0]) == (2, 6, 10)
    assert (first.slope, second.slope) == pytest.approx((-0.5, -1))
