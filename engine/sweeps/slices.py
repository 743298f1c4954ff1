"""One point of a sweep as slices: those of the run itself, with its frames boiled down to one."""

import json
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..domains.points import Points
from ..games.build import build_game
from ..runs.frames import Frame, Slice
from ..runs.slices import advance, summary
from ..runs.spec import PlaySpec, SolveSpec, SweepSpec
from ..types import Arrays, Floats, group, grouped
from .points import BINS, MEASURES, MOST_ATOMS, Point

_CURVES = ("round", *MEASURES)


def advance_point(sweep: SweepSpec, index: int, checkpoint: Arrays | None, seconds: float) -> Slice:
    """Work on one point for about `seconds`. Its last slice has its frame, and no other has any."""
    spec, kept = sweep.point(index), checkpoint or {}
    piece = advance(spec, group("run.", kept) if kept else None, seconds)
    first = _first_frame(kept) if kept else piece.frames[0]
    # A measure that is None becomes NaN.
    curves = {
        name: np.append(
            kept.get(f"curve.{name}", []),
            np.array([frame.numbers.get(name) for frame in piece.frames], dtype=float),
        )
        for name in (_CURVES if isinstance(spec, PlaySpec) else ())
    }
    if piece.checkpoint is not None:
        state = grouped("run.", piece.checkpoint) | grouped("curve.", curves) | _as_arrays(first)
        return Slice([], state, piece.progress, piece.seconds)
    result = summary(spec, [first, piece.frames[-1]], piece.seconds)
    arrays = grouped("curve.", curves)
    for player, domain in (("x", spec.game.domain_x), ("y", spec.game.domain_y)):
        arrays |= grouped(f"{player}.", _support(result[player], domain))
    point = Point(index, None, _numbers(spec, result), build_game(spec.game).spread, arrays)
    return Slice([point.frame], None, 1.0, piece.seconds)


def _as_arrays(first: Frame) -> Arrays:
    """A run's result needs its first frame, so that travels in the checkpoint."""
    return {"numbers": np.array(json.dumps(first.numbers))} | grouped("first.", first.arrays)


def _first_frame(checkpoint: Arrays) -> Frame:
    return Frame(json.loads(str(checkpoint["numbers"])), group("first.", checkpoint))


def _numbers(spec: PlaySpec | SolveSpec, result: dict[str, Any]) -> dict[str, Any]:
    numbers = {name: result[name] for name in ("value_lower", "value_upper", "gap", "proved")}
    if isinstance(spec, SolveSpec):
        shapes = {f"shape_{player}": result[player]["shape"] for player in "xy"}
        return numbers | {"converged": result["converged"]} | shapes
    regrets = {f"regret_{player}": result[player]["regret"] for player in "xy"}
    return numbers | {"payoff": result["payoff"], **regrets, "last_gap": result["last"]["gap"]}


def _support(player: dict[str, Any], domain: Domain) -> Arrays:
    """Keep a few atoms as they are, and put whatever is spread into bins."""
    low, high = domain.extent
    listed = player.get("atoms", player)
    atoms = np.reshape(listed["points"], (-1, domain.coordinates))
    weights, edges = np.array(listed["weights"]), np.linspace(low, high, BINS + 1).T
    if isinstance(domain, Points):
        count = len(domain.names)
        atoms = domain.index(atoms)[:, None].astype(float)
        edges = np.linspace([-0.5], [count - 0.5], min(count, BINS) + 1).T
    bins = np.zeros((len(edges), 0))
    if density := player.get("density"):
        cells, masses = np.array(density["edges"]), np.array(density["masses"])
        bins = np.array([_rebinned(*pair, masses) for pair in zip(edges, cells.T, strict=True)])
    elif len(weights) > MOST_ATOMS:
        inside = np.clip(atoms, edges[:, 0], edges[:, -1]).T
        pairs = zip(inside, edges, strict=True)
        bins = np.array([np.histogram(*pair, weights=weights)[0] for pair in pairs])
        atoms, weights = atoms[:0], weights[:0]
        if domain.actions is None and domain.freedom > 1:
            # The nodes of a mesh lie in rows that are further apart than the bins.
            padded = np.pad(bins, ((0, 0), (4, 4)), "symmetric")
            bins = np.array([np.convolve(row, np.hanning(11)[1:-1] / 5, "valid") for row in padded])
    return {"atoms": atoms, "weights": weights, "bins": bins}


def _rebinned(edges: Floats, cells: Floats, masses: Floats) -> Floats:
    # Of two shares, the second falls along the line.
    order = 1 if cells[0] <= cells[-1] else -1
    return np.diff(np.interp(edges, cells[::order], np.append(0, masses[::order].cumsum())))
