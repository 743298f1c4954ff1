"""Inside a learner: the cumulative reward U_t, the strategy it gives, and the action drawn."""

import numpy as np

from engine.games.game import Side
from engine.self_play.snapshot import PlayerSnapshot
from engine.types import Floats, Mixture

from .canvas import Canvas
from .distributions import density_shares
from .maps import stretched
from .modes import spot_marks
from .theme import GUIDE, PLAYER_NAMES, Chart, Figure, Trace, axis

NODES_AT_BEST = 16
REWARD = "Total reward U<sub>t</sub>"


def _marker(name: str, symbol: str, size: int) -> Trace:
    marker = {"symbol": symbol, "size": size, "line": {"width": 1}}
    return {"name": name, "mode": "markers", "marker": marker, "cliponaxis": False}


BEST = _marker("Best reply", "star", 14)
DRAWN = _marker("Action drawn", "circle", 10)


def inside_chart(canvas: Canvas, player: PlayerSnapshot, rounds: int, lead: float) -> Chart:
    """U_t is what each action would have earned in all, had it been played in every round.

    `lead` is what `best_lead` returns.
    """
    totals = canvas.pictures.field(player.points, player.average_reward * rounds)
    strategy = player.strategy
    densities = canvas.pictures.histogram(strategy)
    if canvas.is_line:
        figure, height = _on_line(canvas, player, rounds, totals[0], densities[0], lead), 1.45
    else:
        atlas = canvas.atlas(REWARD, "The strategy it gives")
        traces = atlas.paint(0, stretched(totals), canvas.ramp, name="Low to high")
        traces += atlas.paint(1, density_shares(densities), canvas.ramp)
        traces += spot_marks(canvas, atlas, 1, strategy)
        traces += atlas.mark(0, player.best, BEST) + atlas.mark(1, player.drawn, DRAWN)
        figure, height = {"data": traces, "layout": atlas.layout}, atlas.height
    best, drawn = (canvas.name(at) for at in (player.best, player.drawn))
    reading = f"So far {best} would have earned the most. For the next round it draws {drawn}."
    title = f"{PLAYER_NAMES[canvas.player]}: rewards to strategy"
    return Chart(f"inside-{canvas.letter}", title, figure, reading, height=height)


def best_lead(side: Side, player: PlayerSnapshot, opponent: Mixture) -> float:
    """Return how much more a round the best reply earns than the node nearest to it."""
    points = np.vstack([player.best, player.points[_nearest_node(player)]])
    best, nearest = side.rewards(points, opponent.points) @ opponent.weights
    return float(np.nan_to_num(best - nearest))


def _nearest_node(player: PlayerSnapshot) -> int:
    return int(np.abs(player.points - player.best).max(axis=1).argmin())


def _on_line(
    canvas: Canvas, player: PlayerSnapshot, rounds: int, total: Floats, density: Floats, lead: float
) -> Figure:
    """U_t stands above the strategy, so that the eye sees one take the shape of the other."""
    (centres,) = canvas.pictures.panels[0].centres
    (average,) = canvas.pictures.kde(player.mixture, rounds)
    best, drawn = canvas.position(player.best), canvas.position(player.drawn)
    curve = canvas.levels(REWARD, total, width=3 if canvas.listed else 2, color=canvas.colour)
    peak = float(total.max())
    if not canvas.listed:
        curve, peak = _through_best(curve, centres, player, rounds, lead)
    low, high = float(total.min()), max(float(total.max()), peak)
    room = 0.12 * ((high - low) or abs(high) or 1.0)
    above = {"yaxis": "y2"}
    traces = [
        curve | above | {"showlegend": False},
        canvas.bars("Strategy now", density, 0.5),
        canvas.levels("Average play", average, color=GUIDE, width=1.5),
        BEST | above | {"x": [best], "y": [peak]},
        DRAWN | {"x": [drawn], "y": [float(density[np.abs(centres - drawn).argmin()])]},
    ]
    top = 1.15 * float(max(density.max(), average.max()))
    plumb = {"type": "line", "x0": best, "x1": best, "yref": "paper", "y0": 0, "y1": 0.94}
    layout = {
        "xaxis": canvas.line_axis(),
        "yaxis": axis("Strategy", domain=[0, 0.46], range=[0, top]),
        "yaxis2": axis(REWARD, domain=[0.54, 1], range=[low - room, high + room], automargin=True),
        "shapes": [plumb | {"layer": "below", "line": {"width": 1, "dash": "dot"}}],
    }
    return {"data": traces, "layout": layout}


def _through_best(
    curve: Trace, centres: Floats, player: PlayerSnapshot, rounds: int, lead: float
) -> tuple[Trace, float]:
    """Draw the nodes around the best reply too: its peak may be far narrower than a bin."""
    places, best, width = player.points[:, 0], player.best[0], centres[1] - centres[0]
    near = np.flatnonzero(np.abs(places - best) < width)
    near = near[np.argsort(np.abs(places[near] - best), kind="stable")[:NODES_AT_BEST]]
    totals = player.average_reward * rounds
    peak = float(totals[_nearest_node(player)]) + lead * rounds
    apart = np.abs(centres - best) > np.abs(places[near] - best).max(initial=0)
    x = np.concatenate([centres[apart], places[near], [best]])
    y = np.concatenate([np.array(curve["y"])[apart], totals[near], [peak]])
    order = np.argsort(x, kind="stable")
    digits = min(3 - int(np.log10(width)), 300)
    drawn = {key: value for key, value in curve.items() if key not in ("x0", "dx")}
    return drawn | {"x": x[order].round(digits).tolist(), "y": y[order].tolist()}, peak
