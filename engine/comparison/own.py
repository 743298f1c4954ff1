"""A sequence of rewards that someone brings, as a table with a row for each round."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..domains.points import Points
from ..inputs import InputError
from ..learners.base import Setting
from ..types import Floats, Mesh
from .scenarios import Problem, Table

MOST_ENTRIES = 50_000_000
MOST_ACTIONS = 2000


def array_problem(rewards: object, domain: Domain | None, rounds: int | None) -> Problem:
    """A column is an action or, on an interval, one of evenly spaced points from end to end."""
    try:
        table = np.array(rewards, dtype=float, order="C")
    except (TypeError, ValueError):
        table = np.zeros(0)
    if table.ndim != 2 or not len(table) or table.shape[1] < 2:
        raise InputError(
            "Give a scenario's name, a function reward(t, s), or a table of numbers with a row "
            "for each round and a column for each of at least two actions."
        )
    count = table.shape[1]
    if rounds and rounds > len(table):
        raise InputError(f"The rewards end at round {len(table):,}.", "rounds")
    if domain is None:
        if count > MOST_ACTIONS:
            raise InputError(
                f"There may be at most {MOST_ACTIONS:,} actions, unless on an interval."
            )
        domain = Points.numbered(count, ())
    if domain.actions is not None and len(domain.actions) == count:
        return _problem(domain, domain.mesh(), table[:rounds])
    if domain.actions is not None or domain.coordinates != 1:
        raise InputError(f"A table of {count:,} columns needs an interval, or no domain.", "domain")
    places, weights = np.arange(count), np.ones(count)
    weights[[0, -1]] = 0.5
    beside = np.column_stack([places - 1, places + 1]).clip(0, count - 1)
    mesh = Mesh(
        np.linspace(domain.extent[0], domain.extent[1], count), weights / (count - 1), beside
    )
    return _problem(domain, mesh, table[:rounds])


def function_problem(
    reward: Callable[[int, Any], Any], domain: Domain, rounds: int, nodes: int | None
) -> Problem:
    """Each round's function is read once, at all nodes together if it works on arrays."""
    mesh = domain.mesh(nodes)
    if rounds * len(mesh) > MOST_ENTRIES:
        raise InputError(
            f"{rounds:,} rounds on {len(mesh):,} nodes are more than {MOST_ENTRIES:,} rewards. "
            "Choose fewer rounds or a smaller mesh.",
            "rounds",
        )
    points = mesh.points[:, 0] if domain.coordinates == 1 else mesh.points
    points = points.astype(int) if _is_numbered(domain) else points
    table, on_arrays = np.empty((rounds, len(mesh))), True
    for t, row in enumerate(table, 1):
        if on_arrays:
            on_arrays = False
            # A function of single points fails on arrays, or gives one number for them all.
            with suppress(TypeError, ValueError):
                found = np.asarray(reward(t, points.T.copy()), dtype=float)
                if on_arrays := found.shape == row.shape:
                    row[:] = found
        if not on_arrays:
            try:
                row[:] = [float(reward(t, point.copy())) for point in points]
            except (TypeError, ValueError, IndexError) as error:
                message = f"reward(t, s) must return one number, but in round {t:,}: {error}"
                raise InputError(message) from None
    return _problem(domain, mesh, table)


def _is_numbered(domain: Domain) -> bool:
    actions = domain.actions
    return actions is not None and np.array_equal(actions, np.arange(len(actions))[:, None])


def _problem(domain: Domain, mesh: Mesh, table: Floats) -> Problem:
    if not np.isfinite(table).all():
        t, node = np.argwhere(~np.isfinite(table))[0]
        raise InputError(f"The reward of action {node} in round {t + 1:,} is {table[t, node]}.")
    finite, steps = domain.actions is not None, mesh.points[mesh.neighbours] - mesh.points[:, None]
    lipschitz = 0.0
    for beside, lengths in zip(mesh.neighbours.T, np.linalg.norm(steps, axis=2).T, strict=True):
        for block in () if finite else np.array_split(table, 1 + table.size // 2**20):
            rises = np.abs(block[:, beside] - block).max(axis=0, initial=0)
            lipschitz = max(lipschitz, float((rises / np.where(lengths, lengths, np.inf)).max()))
    spread = float(np.ptp(table, axis=1).max()) or 1.0
    magnitude = max(table.max(), -table.min()) or 1.0
    setting = Setting(domain, spread, float(magnitude), lipschitz, estimated=not finite)
    slopes = np.linalg.pinv(steps).astype(float)
    return Problem(setting, mesh, mesh, np.arange(len(mesh)), Table(table, slopes))
