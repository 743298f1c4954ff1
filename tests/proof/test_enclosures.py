"""Each operation's enclosure on a cell, against arithmetic of 400 bits."""

import os
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from mpmath import mpf

from engine.domains.geodesic import geodesic_metric
from engine.domains.registry import read_domain
from engine.enclosure.forms import ERROR, HIGH, LOW
from engine.enclosure.maximiser import BOTH, Maximiser
from engine.formula.lowering import PricedMetric, lower
from engine.formula.operations import OPERATIONS
from engine.types import Mixture
from tests.support import exact
from tests.support.reference_games import BY_NAME
from tests.support.shapes import DOMAINS, THIN_WALL, moved, random_polygon


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_enclosure_holds_the_exact_value(name):
    complaints, checked = exact.check_operation(name, 25)
    assert complaints == []
    assert checked > 100


def test_the_check_fails_without_outward_rounding_or_a_remainder():
    plain_python = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-m", "tests.support.exact"]
    lines = subprocess.check_output(command, env=plain_python, text=True).splitlines()
    caught = {fault: int(count) > 0 for fault, count in map(str.split, lines)}
    assert caught == {fault: fault != "none" for fault in exact.FAULTS}


@pytest.mark.parametrize(
    "formula",
    [
        "where(x > 0, -x y log(x), 0)",
        "where(x > 0, x log2(x/(1 + y)), 0)",
        "where(x > 0, sqrt(x) log(x), 0)",
        "where(x + y > 0, (x - y)/(x + y), 0)",
        "where(x + y > 0, x y/(x + y) + x^2/(x + y)^2, 0)",
        "where(x == y, 1, sin(x - y)/(x - y) + (x - y)/atan(x - y) + |x - y|/(x - y))",
        "where(x > 0, (expm1(x) + log1p(x) - tanh(x) + sinh(x))/x, 0)",
        "where(|x - y| < 1, exp(-1/(1 - (x - y)^2)), 0)",
        "where(x > y, y/x, 0) + where(x + y > 0, min(x, y)/max(x, y), 0)",
        "where(x + y > 0, x/(2(x + y)) + y/(3x + 2y) + x y/(x^2 + y^2) - x/sqrt(x^2 + y^2), 0)",
        "where(x != y, sin(3(x - y))/(x - y) + (x - y)/|x - y|, 0)",
        "where(x > 0, (1 - exp(-x))/x + x/(exp(x) - 1) + log(1 + x)/x, 1)",
        "where(x + y > 0, x/(x + y), 1) + where(x + y > 0.5, x + y, 0) - 2x/max(0.5, x + y)",
        "where(x > y and y >= 0, (x - y) log(x - y), y)",
    ],
)
def test_a_formula_that_reads_zero_over_zero_has_finite_and_true_enclosures(formula):
    rng, program = np.random.default_rng(0), lower(formula, (1, 1), {})
    maximiser = Maximiser(program, (DOMAINS["interval"],) * 2, BOTH, mending=True)
    for corner in ([0, 0], [0.5, 0.5], [1, 0], [0, 0.3]):
        for width in (1e-12, 1e-3, 0.4):
            cell = np.array([corner, np.add(corner, width), [0, 0]])
            bound, machine = exact.enclose(
                maximiser, cell, 1, Mixture(np.empty((1, 0)), np.ones(1))
            )
            assert np.isfinite([bound, *machine.forms[machine.result, [LOW, HIGH], 0]]).all()
            for point in exact.points_in(rng, cell):
                with suppress(exact.BeyondRealsError):
                    assert not exact.complaint(machine, 0, point, exact.exact_value(program, point))


_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_SPIKES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * np.tile([[1], [0.3]], (12, 1))
STAR = read_domain({"kind": "polygon", "exterior": _SPIKES.tolist()})
FLOORS = [*map(random_polygon, range(6)), STAR, THIN_WALL, DOMAINS["pinched"], DOMAINS["corridor"]]


@pytest.mark.parametrize("formula", ["geodesic(x, y)", "geodesic((x2, x1), y)"])
@pytest.mark.parametrize("floor", [*FLOORS, moved(FLOORS[0], 1e6, 1e-2)])
def test_a_geodesics_enclosure_holds_its_length_even_across_walls(floor, formula):
    rng, metric = np.random.default_rng(0), geodesic_metric(floor, floor)
    program = lower(formula, (2, 2), {}, lambda: PricedMetric(metric, 1))
    maximiser, corners = Maximiser(program, (floor, floor), 0), np.vstack(floor.rings)
    ends = np.vstack([floor.sample(rng, 8), corners[:8]])
    opponent, narrow = Mixture.of(ends, np.ones(len(ends))), []
    on_walls = floor.project(floor.sample(rng, 10) + floor.diameter * rng.normal(size=(10, 2)) / 9)
    for centre in np.vstack([floor.sample(rng, 10), on_walls, corners[:10]]):
        width = floor.diameter * rng.choice([1e-4, 1e-2, 0.2])
        left = centre - width * rng.random(2)
        cell = np.array([left, left + width, [0, 0]])
        _, machine = exact.enclose(maximiser, cell, 1, opponent)
        points = floor.project(np.vstack([centre, rng.uniform(*cell[:2], (6, 2))]))
        points = points[((points >= cell[0]) & (points <= cell[1])).all(axis=1)]
        starts = points[:, ::-1] if "x2" in formula else points
        inside = metric.contains(starts)
        for point, lengths in zip(points[inside], metric(starts[inside, None], ends), strict=True):
            for lane, length in enumerate(lengths):
                assert not exact.complaint(machine, lane, list(map(mpf, point)), mpf(length))
        if width < 1e-3 * floor.diameter and inside.any():
            narrow += list(machine.forms[machine.result, ERROR, : len(ends)] / width)
    # Lipschitz's bound alone would leave about the cell's width.
    assert "x2" in formula or np.median(narrow) < 0.05 or floor is DOMAINS["corridor"]


def test_a_geodesic_is_enclosed_to_third_order_straight_and_round_a_corner():
    floor = BY_NAME["g3"].game.domain_x
    metric = geodesic_metric(floor, floor)
    # The start is curved in the cell's coordinates, as a formula may make it.
    program = lower("geodesic((x1, x1 x2), y)", (2, 2), {}, lambda: PricedMetric(metric, 1))
    maximiser, ends = Maximiser(program, (floor, floor), 0), np.array([[0.1, 0.1], [0.2, 0.9]])
    rng, errors = np.random.default_rng(0), []
    for width in (1e-1, 2e-2, 2e-3):
        cell = np.array([[0.8, 0.2], [0.8 + width, 0.2 + width], [0, 0]])
        _, machine = exact.enclose(maximiser, cell, 1, Mixture.of(ends, np.ones(2)))
        errors.append(machine.forms[machine.result, ERROR, :2])
        for point in exact.points_in(rng, cell):
            start = np.array([[point[0], point[0] * point[1]]], float)
            for lane, length in enumerate(metric(start, ends)):
                assert not exact.complaint(machine, lane, point, mpf(length))
    assert (errors[2] < errors[1] / 200).all()
