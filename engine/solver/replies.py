"""Today's search behind the interface of the proof."""

from dataclasses import dataclass

from ..games.game import Side
from ..proof.search import Effort, best_responses
from ..types import Floats, Mixture


@dataclass(frozen=True)
class BestResponse:
    points: Floats
    values: Floats
    bound: float
    work: float


def _search(side: Side, opponent: Mixture, starts: Floats | None, effort: Effort) -> BestResponse:
    mesh = side.domain.mesh()
    extra = mesh.points[:0] if starts is None else starts
    peaks = best_responses(side, opponent, mesh, extra, None, effort)
    work = peaks.evaluations * (2 + 0.7 * side.game.entry_cost)
    return BestResponse(peaks.points, peaks.values, float(peaks.values[0]), work)


def best_response(
    side: Side,
    opponent: Mixture,
    *,
    tolerance: float,
    work: float = 2e9,
    starts: Floats | None = None,
    share: float = 0.0,
    base: float = 0.0,
) -> BestResponse:
    return _search(side, opponent, starts, Effort.FINAL)


def local_peaks(side: Side, opponent: Mixture, starts: Floats | None = None) -> BestResponse:
    return _search(side, opponent, starts, Effort.ORACLE)
