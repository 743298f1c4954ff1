"""One small picture for each lesson, each worked out from its game's own rewards."""

import numpy as np

from engine.comparison.scenarios import SCENARIOS, Forms
from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.types import Floats

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.orbit import AVERAGE, LAST
from ..charts.orbit_planes import triangle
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
    rewards = SCENARIOS["alternating"].problem(1).rewards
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


def _rock_paper_scissors(
    name: str, title: str, start: Floats, forecast: float, reading: str
) -> Chart:
    """Draw both players' Hedge from one start. Optimism counts the last reward `forecast` more."""
    side = build_game(find_game("rock-paper-scissors")).sides[0]
    actions = side.domain.mesh().points
    table, total, path = side.rewards(actions, actions), np.zeros(3), [start]
    for _ in range(330):
        rewards = table @ path[-1]
        total += rewards
        masses = start * np.exp(0.2 * (total + forecast * rewards))
        path.append(masses / masses.sum())
    plane, places = triangle(side), np.array(path)[:, :2]
    average = places.cumsum(axis=0) / np.arange(1, len(places) + 1)[:, None]
    now, so_far, middle = (
        np.column_stack(list(plane.points(each).values()))
        for each in (places, average, np.full((1, 2), 1 / 3))
    )
    traces = [
        *plane.ground,
        _path("Last iterate", now, color=LAST, width=1.4),
        *[_path("Average", so_far, color=AVERAGE)] * (not forecast),
        _spots("Equilibrium", middle, "star", 10),
    ]
    return Chart(
        name, title, {"data": traces, "layout": plane.layout | {"hovermode": False}}, reading
    )


def hedge_picture() -> Chart:
    reading = "In rock, paper, scissors, Hedge starts near the middle and winds out to the edges."
    return _rock_paper_scissors("lesson-hedge", "Hedge", np.array([0.4, 0.3, 0.3]), 0.0, reading)


def optimism_picture() -> Chart:
    reading = "At the same rate, optimistic Hedge starts near a corner and winds in."
    start = np.array([0.8, 0.1, 0.1])
    return _rock_paper_scissors("lesson-optimism", "Optimistic Hedge", start, 1.0, reading)


def matching_picture() -> Chart:
    side = build_game(find_game("rock-paper-scissors")).sides[0]
    actions, canvas = side.domain.mesh().points, Canvas(side.domain, 0)
    # Five made-up rounds, as places in the list of actions.
    own, other = actions[[0, 0, 2, 2, 0]], actions[[1, 1, 0, 1, 1]]
    regrets = side.rewards(actions, other).sum(axis=1) - np.trace(side.rewards(own, other))
    chances = regrets.clip(0) / regrets.clip(0).sum()
    bars = canvas.bars("Regret so far", regrets, 0.6)
    up = axis("Regret", range=[regrets.min() - 1, regrets.max() + 1], zeroline=True)
    told = ", ".join(
        f"{canvas.name(action)} {chance:.0%}"
        for action, chance in zip(actions, chances, strict=True)
    )
    reading = f"After five rounds, these are the regrets. So the next strategy is: {told}."
    figure = _figure([bars], canvas.line_axis(), up)
    return Chart("lesson-matching", "From regrets to a strategy", figure, reading)


def bandit_picture() -> Chart:
    payoff = build_game(find_game("g2")).payoff
    actions, reply = np.linspace(0, 1, 101)[:, None], np.array([[0.6]])
    curve = np.hstack([actions, payoff(actions, reply)])
    traces = [
        _path("Full feedback sees", curve, color=BLUE),
        _spots("A bandit sees", curve[[75]], "circle", 13, color=ORANGE),
    ]
    figure = _figure(traces, axis("Action x"), axis("Reward in one round", range=[0, 2]))
    reading = "One round of G2. A bandit that played 0.75 cannot tell that 0 would have paid more."
    return Chart("lesson-bandit", "A curve, or one point of it", figure, reading)
