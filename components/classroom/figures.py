"""A class's charts: where it played, what that secures, and its regret."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from engine import digits
from engine.challenge.match import Match
from engine.challenge.plays import actions, evenly
from engine.types import Floats, Mixture

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.distributions import density_shares
from ..charts.theme import (
    GUIDE,
    PLAYER_COLOURS,
    SERIES_COLOURS,
    Chart,
    Figure,
    Trace,
    axis,
    faded,
)
from ..playing.curves import by_round, round_layout, value_trace
from ..playing.record import amount, proof_word
from ..playing.value import GameValue

BINS = 20
# An equilibrium with more atoms than this is drawn on a map as a sample of dots.
MOST_RINGS, DOTS = 24, 150
GREEN = SERIES_COLOURS[2]
THICK = 3.5


def _shares(canvas: Canvas, mixture: Mixture) -> tuple[Floats, Floats]:
    """Return the edges of the bars along a line, and the share of a mixture in each."""
    (edges,) = canvas.pictures.panels[0].edges
    if canvas.listed:
        return edges, canvas.listed.probabilities(mixture)
    edges = np.linspace(edges[0], edges[-1], BINS + 1)
    # People type round numbers, which lie on edges, and rounding must not scatter them.
    places = (mixture.points[:, 0] - edges[0]) / (edges[-1] - edges[0]) * BINS + 1e-9
    bins = places.astype(int).clip(0, BINS - 1)
    return edges, np.bincount(bins, mixture.weights, BINS).astype(float)


def _bars(name: str, edges: Floats, shares: Floats, colour: str, slim: bool = False) -> Trace:
    inset = (0.33 if slim else 0.05) * (edges[1] - edges[0])
    left, right = edges[:-1] + inset, edges[1:] - inset
    x, y = np.column_stack([left, left, right, right]), np.outer(shares, [0, 1, 1, 0])
    outline = {"x": x.ravel().tolist(), "y": y.ravel().round(5).tolist(), "line": {"width": 0}}
    return outline | {"name": name, "mode": "lines", "fill": "tozeroy", "fillcolor": colour}


def _sealed_mark(canvas: Canvas) -> Trace:
    marker = {"symbol": "diamond", "size": 19, "color": PLAYER_COLOURS[1 - canvas.player]}
    mark = {"name": "Learner", "mode": "markers", "cliponaxis": False}
    return mark | {"marker": marker | {"line": {"width": 2}}}


def _on_line(
    canvas: Canvas, layers: dict[str, Floats], known: Mixture | None, sealed: Floats | None
) -> Figure:
    traces, top = [], 0.0
    for place, (name, moves) in enumerate(layers.items()):
        edges, shares = _shares(canvas, evenly(moves))
        colour = faded(canvas.colour, 0.35 if place < len(layers) - 1 else 0.9)
        traces.append(_bars(name, edges, shares, colour, slim=place > 0))
        top = max(top, shares.max())
    if known:
        edges, shares = _shares(canvas, known)
        steps = {"x": edges.tolist(), "y": [*shares.round(5).tolist(), round(shares[-1], 5)]}
        line = {"color": GREEN, "width": THICK, "shape": "hv"}
        traces.append(steps | {"name": "Equilibrium", "mode": "lines", "line": line})
        top = max(top, shares.max())
    if sealed is not None:
        traces.append(_sealed_mark(canvas) | {"x": [canvas.position(sealed)], "y": [1.12 * top]})
    heights = axis("", range=[0, 1.22 * top], tickformat=".0%", nticks=4)
    return {"data": traces, "layout": {"xaxis": canvas.line_axis(), "yaxis": heights}}


def _equilibrium_marks(known: Mixture) -> tuple[Floats, Trace]:
    points, sizes = known.points, 6 + 30 * np.sqrt(known.weights)
    marker = {"symbol": "circle-open", "size": sizes.round(1).tolist(), "line": {"width": 3}}
    if len(points) > MOST_RINGS:
        points = np.random.default_rng(0).choice(points, DOTS, p=known.weights)
        marker = {"size": 5, "line": {"width": 0.5}}
    style = {"name": "Equilibrium", "mode": "markers", "cliponaxis": False}
    return points, style | {"marker": marker | {"color": GREEN, "opacity": 1}}


def _on_map(
    canvas: Canvas,
    every: Floats | None,
    latest: Floats | None,
    known: Mixture | None,
    sealed: Floats | None,
) -> Figure:
    atlas = canvas.atlas("")
    if every is None:
        traces = atlas.paint(0, [0.0 * canvas.pictures.panels[0].areas], canvas.ramp)
    else:
        heat = density_shares(canvas.pictures.kde(evenly(every), len(every)))
        # Dots must show against the deepest colour.
        depth = 1.0 if latest is None else 0.55
        traces = atlas.paint(0, [depth * heat[0]], canvas.ramp, name="All rounds")
    if latest is not None:
        dots = evenly(latest)
        sizes = (12 if len(latest) < 150 else 7) * np.cbrt(dots.weights * len(latest))
        marker = {"color": canvas.colour, "size": sizes.round(1).tolist(), "line": {"width": 1}}
        style = {"name": "This round", "mode": "markers", "cliponaxis": False}
        traces += atlas.mark(0, dots.points, style | {"marker": marker | {"opacity": 0.9}})
    if known:
        traces += atlas.mark(0, *_equilibrium_marks(known))
    if sealed is not None:
        traces += atlas.mark(0, sealed, _sealed_mark(canvas))
    return {"data": traces, "layout": atlas.layout}


def _play_chart(
    name: str,
    title: str,
    canvas: Canvas,
    every: Floats | None = None,
    latest: Floats | None = None,
    known: Mixture | None = None,
    sealed: Floats | None = None,
) -> Chart:
    given = {"All rounds": every, "This round": latest}
    layers = {label: moves for label, moves in given.items() if moves is not None}
    if canvas.is_line:
        figure = _on_line(canvas, layers, known, sealed)
    else:
        figure = _on_map(canvas, every, latest, known, sealed)
    if len(layers) == 1:
        # The title says it.
        figure["data"] = [
            trace | {"showlegend": False} if trace.get("name") in layers else trace
            for trace in figure["data"]
        ]
    moves = next(iter(layers.values()))
    played = evenly(moves)
    commonest = played.weights.argmax()
    reading = f"Moves: {len(moves):,}, of which {len(played.weights):,} differ."
    if len(played.weights) < len(moves):
        share = played.weights[commonest]
        reading += f" The commonest is {canvas.name(played.points[commonest])} ({share:.0%})."
    return Chart(f"{name}-{canvas.letter}", title, figure, reading)


def play_charts(match: Match, number: int, equilibrium: Sequence[Mixture]) -> list[Chart]:
    """Draw round `number` and all the rounds up to it: side by side, or in pairs for each side."""
    charts = []
    for player in match.terms.players:
        side = match.terms.built.sides[player]
        own = match.plays[(match.plays["player"] == player) & (match.plays["round"] <= number)]
        if not len(own):
            continue
        canvas, every = Canvas(side.domain, player), actions(own, player)
        latest = every[own["round"] == number]
        known = equilibrium[player] if equilibrium else None
        if match.terms.pairs:
            title = f"Player {player + 1}"
            charts.append(
                _play_chart("all", title, canvas, every, latest if len(latest) else None, known)
            )
            continue
        sealed = np.array(match.rounds[number - 1].sealed[1 - player])
        title = f"Round {number}"
        if side.domain == side.opponent.domain:
            charts.append(_play_chart("round", title, canvas, latest=latest, sealed=sealed))
        else:
            title += (
                f" · the learner played {Canvas(side.opponent.domain, 1 - player).name(sealed)}"
            )
            charts.append(_play_chart("round", title, canvas, latest=latest))
        charts.append(_play_chart("all", "All rounds", canvas, every, known=known))
    return charts


def secured_words(match: Match, number: int, player: int) -> tuple[str, str]:
    """Return what a side's play does, and the bound, rounded outward."""
    who = f"Player {player + 1}" if match.terms.pairs else "The class"
    figure = "–"
    if tally := match.rounds[number - 1].tallies[player]:
        step = digits.scale(tally.secures, match.terms.built.spread) / 10
        figure = digits.figure(tally.secures, 0, step, digits.UP if player else digits.DOWN)
    return f"{who} {'concedes' if player else 'secures'}", words.typeset(figure)


def secured_chart(match: Match, number: int, game_value: GameValue) -> Chart:
    traces, heights, said = [], list(game_value.ends or ()), []
    for player in match.terms.players:
        tallies = [past.tallies[player] for past in match.rounds[:number]]
        label, figure = secured_words(match, number, player)
        curve = [tally.secures if tally else None for tally in tallies]
        traces.append(by_round(label, curve, PLAYER_COLOURS[player], THICK))
        heights += [tally.secures for tally in tallies if tally]
        said += [f"{label} {'at most' if player else 'at least'} {figure}"] * bool(tallies[-1])
    if game_value.ends:
        traces.append(value_trace(game_value.ends, match.terms.rounds, 2.5))
    game = match.terms.built
    reading = f"{'. '.join(said)}, whatever is played against it ({proof_word(game)})."
    reading += f" The value is {game_value.written(game)}." * bool(game_value.ends)
    figure_ = {"data": traces, "layout": round_layout(match.terms.rounds, "Payoff", heights)}
    return Chart("secured", "What the play so far secures", figure_, reading)


def regret_curves(match: Match, number: int) -> list[tuple[str, int | None, list[float | None]]]:
    """Return each curve's name, its player if it has one, and its regret after each round."""
    history, curves = [past.tallies for past in match.rounds[:number]], []
    for player in match.terms.players:
        name = f"Player {player + 1}'s regret" if match.terms.pairs else "Class's regret"
        own = [tally.regret if (tally := pair[player]) else None for pair in history]
        curves.append((name, player, own))
    # In pairs a learner stands by on each side, and the one with more regret is shown.
    learner: list[float | None] = [max(t.learner_regret for t in pair if t) for pair in history]
    opposite = None if match.terms.pairs else 1 - match.terms.players[0]
    return [*curves, ("Learner's regret", opposite, learner)]


def regret_chart(match: Match, number: int) -> Chart:
    game, traces, heights, said = match.terms.built, [], [0.0], []
    for name, player, curve in regret_curves(match, number):
        traces.append(
            by_round(name, curve, GUIDE if player is None else PLAYER_COLOURS[player], THICK)
        )
        heights += [regret for regret in curve if regret is not None]
        said += [] if curve[-1] is None else [f"{name} is {amount(curve[-1], game)}."]
    layout = round_layout(match.terms.rounds, "Per move", heights)
    layout["yaxis"] |= {"zeroline": True, "zerolinecolor": GUIDE}
    reading = f"{' '.join(said)} Each is per move, and {proof_word(game)}."
    return Chart("class-regret", "Regret", {"data": traces, "layout": layout}, reading)


def enlarged(chart: Chart, size: float) -> Chart:
    """Set a chart in type of `size` pixels, to be read from the back of a hall."""
    layout = deepcopy(chart.figure["layout"])
    for name in ("xaxis", "yaxis"):
        layout[name].get("title", {}).update(font={"size": size}, standoff=2)
        layout[name].pop("tickfont", None)
    layout["yaxis"]["nticks"] = 4
    layout["xaxis"].setdefault("nticks", 7)
    margin = {"l": 3.6, "r": 1.0, "t": 0.7, "b": 2.9}
    if not layout["xaxis"].get("title", {}).get("text"):
        margin["b"] = 1.8
    if "constrain" in layout["xaxis"]:
        # A map is known by its outline, and needs the room more than its axes do.
        layout["xaxis"]["visible"] = layout["yaxis"]["visible"] = False
        margin |= {"l": 1.0, "b": 0.6}
    layout |= {"font": {"size": size}, "margin": {at: size * ems for at, ems in margin.items()}}
    return replace(chart, figure=chart.figure | {"layout": layout | {"hovermode": False}})
