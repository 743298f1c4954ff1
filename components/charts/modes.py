"""Where a mixture gathers: the places to name in a reading, and the spots to mark on a map."""

from typing import NamedTuple

import numpy as np

from engine.types import Floats, Mixture

from .canvas import Canvas
from .maps import Atlas
from .theme import Trace, faded

CANDIDATES = 40
# A spot's radius as a share of the domain's diameter, which is about one cell of a map.
SPOT = 1 / 70
HEAVY = 0.08
SPOTS_NOTE = f"Discs mark sharp peaks with {HEAVY:.0%} or more of the play."


class Crowd(NamedTuple):
    centre: Floats
    share: float


def crowds(mixture: Mixture, radius: float, least: float) -> list[Crowd]:
    """Return the busiest place, then others that hold `least` or more. No play is counted twice.

    >>> three = Mixture(np.array([[0.0], [0.05], [1.0], [0.5]]), np.array([4, 2, 3, 1]) / 10)
    >>> [(each.centre.item(), round(each.share, 2)) for each in crowds(three, 0.1, 0.2)]
    [(0.0, 0.6), (1.0, 0.3)]
    """
    weights = mixture.weights
    found: list[Crowd] = []
    while weights.sum() >= least:
        most = min(CANDIDATES, int(np.count_nonzero(weights)))
        heaviest = np.argpartition(-weights, most - 1)[:most]
        centres = mixture.points[heaviest[np.argsort(-weights[heaviest], kind="stable")]]
        squares = sum(
            (ours[:, None] - theirs) ** 2
            for ours, theirs in zip(centres.T, mixture.points.T, strict=True)
        )
        near = np.less_equal(squares, radius**2)
        shares = near @ weights
        # Of the places that hold about as much, the one played most often is the one to name.
        busiest = np.argmax(shares >= 0.9 * shares.max())
        if found and shares[busiest] < least:
            break
        found.append(Crowd(centres[busiest], float(shares[busiest])))
        weights = weights * ~near[busiest]
    return found


def spot_marks(canvas: Canvas, atlas: Atlas, layer: int, mixture: Mixture) -> list[Trace]:
    """An atom fills one cell of a map, which nobody sees from the back of a room."""
    radius = SPOT * canvas.domain.diameter

    def stands_out(spot: Crowd) -> bool:
        """Part of a ridge or of a broad heap is plain to see already, and is no atom."""
        around = np.linalg.norm(mixture.points - spot.centre, axis=1) <= 4 * radius
        return bool(spot.share >= max(HEAVY, mixture.weights @ around / 2))

    spots = list(filter(stands_out, crowds(mixture, radius, HEAVY)))
    points = np.reshape([spot.centre for spot in spots], (-1, canvas.domain.coordinates))
    shares = [round(spot.share, 3) for spot in spots]
    largest = 26 if len(atlas.panels) == 1 else 20
    marker = {
        # In steps, since a frame that changes only points is far quicker to draw.
        "size": [3 * round(largest * share**0.5 / 3) for share in shares],
        "color": faded(canvas.colour, 0.8),
        "opacity": 1,
        "line": {"width": 1},
    }
    trace = {"mode": "markers", "marker": marker, "cliponaxis": False, "customdata": shares}
    return atlas.mark(layer, points, trace | {"hovertemplate": "%{customdata:.0%}<extra></extra>"})
