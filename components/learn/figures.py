"""One small picture for each lesson, each worked out from its game's own rewards."""

import numpy as np

from engine.comparison.scenarios import SCENARIOS, Forms
from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.types import Floats

from ..charts import words
from ..charts.payoff import payoff_chart
from ..charts.theme import GUIDE, PLAYER_COLOURS, Chart, Figure, Trace, axis, faded

BLUE, ORANGE = PLAYER_COLOURS
# Five made-up rounds of the bell game.
PLAYED_X, PLAYED_Y = (0.5, 0.2, 0.85, 0.4, 0.75), (0.2, 0.7, 0.65, 0.8, 0.6)


def _path(name: str, points: Floats, **line: object) -> Trace:
    x, y = points.round(4).T.tolist()
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": {"width": 2} | line}


def _spots(name: str, points: Floats, symbol: str, size: int, **marker: object) -> Trace:
    x, y = points.round(4).T.tolist()
    marker |= {"symbol": symbol, "size": size}
    return {"name": name, "x": x, "y": y, "mode": "markers", "marker": marker, "cliponaxis": False}


def _figure(traces: list[Trace], across: Figure, up: Figure, **layout: object) -> Figure:
    still = {"fixedrange": True, "showgrid": False}
    margin = {"l": 52, "r": 14, "t": 10, "b": 40}
    axes = {"xaxis": across | still, "yaxis": up | still}
    return {"data": traces, "layout": axes | {"margin": margin} | layout}


def regret_picture() -> Chart:
    payoff = build_game(find_game("gaussian-bell")).payoff
    actions, replies = np.linspace(0, 1, 101), np.array(PLAYED_Y)[:, None]
    totals = np.column_stack([actions, payoff(actions[:, None], replies).sum(axis=1)])
    earned = float(np.trace(payoff(np.array(PLAYED_X)[:, None], replies)))
    best, most = totals[totals[:, 1].argmax()].tolist()
    traces = [
        _path("One action, kept throughout", totals, color=BLUE),
        _path("Really earned", np.array([[0, earned], [1, earned]]), color=GUIDE, dash="dash"),
        _path("Regret", np.array([[best, earned], [best, most]]), color=ORANGE, width=4),
    ]
    figure = _figure(traces, axis("Action x"), axis("Total reward", range=[0, 1.1 * most]))
    reading = (
        f"In five rounds a player earned {earned:.1f}. Always playing {best:.2f} would have earned "
        f"{most:.1f}, so its regret is {most - earned:.1f}, or "
        f"{words.short((most - earned) / len(PLAYED_X))} a round."
    )
    return Chart("lesson-regret", "Regret after five rounds", figure, reading)


def greedy_picture() -> Chart:
    rewards = SCENARIOS["alternating"].stage(1).rewards
    assert isinstance(rewards, Forms)
    tilts = rewards.draw(0, 0, 9)[:, 0, -1]
    rounds = np.arange(1, len(tilts) + 1)
    paying = np.column_stack([rounds, np.sign(tilts) / 2])
    leaders = np.column_stack([rounds[1:], np.sign(tilts.cumsum()[:-1]) / 2])
    traces = [
        _path("Greedy plays", leaders, color=ORANGE) | {"mode": "lines+markers"},
        _spots("Best action that round", paying, "star", 14, color=BLUE),
    ]
    traces[0]["marker"] = {"color": ORANGE, "size": 8}
    ends = {"tickvals": [-0.5, 0, 0.5], "ticktext": ["−½", "0", "½"], "range": [-0.62, 0.62]}
    figure = _figure(traces, axis("Round", dtick=1), axis("Action s₁", **ends))
    reading = "Greedy reaches each end one round after it paid, when it is the worst place to be."
    return Chart("lesson-greedy", "Always one round late", figure, reading)


def averages_picture() -> Chart:
    """Entropy dual averaging on G1 in continuous time (Section S.2), by small steps."""
    payoff, step = build_game(find_game("g1")).payoff, 0.4
    actions = (np.arange(40) + 0.5) / 40
    table = payoff(actions[:, None], actions[:, None])
    # The players start out leaning towards 1, so that the orbit is wide enough to see.
    scores, means = np.array([4 * actions, 2 * actions]), []
    for _ in range(1300):
        for player, rewards in enumerate((table, -table.T)):
            other = np.exp(scores[1 - player] - scores[1 - player].max())
            scores[player] += step * rewards @ other / other.sum()
        masses = np.exp(scores - scores.max(axis=1, keepdims=True))
        means.append(masses @ actions / masses.sum(axis=1))
    now = np.array(means)
    average = now.cumsum(axis=0) / np.arange(1, len(now) + 1)[:, None]
    equilibrium = np.array([[1, np.e - 2]]) / (np.e - 1)
    traces = [
        _path("Strategies now", now[:300:3], color=ORANGE, width=1.5),
        _path("Average so far", average[::3], color=BLUE),
        _spots("Equilibrium", equilibrium, "star", 12),
    ]
    figure = _figure(
        traces, axis("Mean of x", range=[0.2, 0.9]), axis("Mean of y", range=[0.1, 0.8])
    )
    reading = "In G1, in continuous time, the strategies circle for ever. Their average spirals in."
    return Chart("lesson-averages", "An orbit and its average", figure, reading)


def room_picture() -> Chart:
    room = np.array([[0, 0], [1, 0], [1, 0.4], [0.4, 0.4], [0.4, 1], [0, 1], [0, 0]])
    tips, corner = room[[1, 5]], room[[3]]
    floor = {"fill": "toself", "fillcolor": faded(GUIDE, 0.14), "showlegend": False}
    traces = [
        _path("The room", room, color=GUIDE, width=1) | floor,
        _path("Shortest walk", room[[1, 3, 5]], color=GUIDE, dash="dot", width=1.5),
        _spots("Hider", tips, "circle", 13, color=BLUE),
        _spots("Seeker", corner, "diamond", 13, color=ORANGE),
        _spots("Hider's mean", tips.mean(axis=0, keepdims=True), "star", 12),
    ]
    side = {"range": [-0.06, 1.06], "constrain": "domain", "dtick": 0.5, "showline": False}
    up = axis("Second coordinate", scaleanchor="x", **side)
    figure = _figure(traces, axis("First coordinate", **side), up)
    reading = "The hider takes each tip half the time. Its mean, (0.5, 0.5), is not in the room."
    return Chart("lesson-room", "An equilibrium of G3", figure, reading)


def no_value_picture() -> Chart:
    figure = payoff_chart(find_game("sion-wolfe")).figure
    places = {"x wins": ((0.7, 0.25), (0.15, 0.87)), "y wins": ((0.4, 0.65),)}
    labels = [
        {"text": text, "x": x, "y": y, "font": {"color": "#0f131a", "shadow": "none"}}
        for text, points in places.items()
        for x, y in points
    ]
    across, up = (figure["layout"][name] for name in ("xaxis", "yaxis"))
    labelled = _figure(figure["data"], across, up, annotations=labels)
    reading = "y wins in the band where it is above x by less than ½. Its two edges are draws."
    return Chart("lesson-no-value", "The Sion–Wolfe payoff", labelled, reading)
