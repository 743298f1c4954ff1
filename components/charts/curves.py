"""Self-play over time: each player's regret (Figure 2 of the paper), and the gap."""

import math
from typing import Any

from engine.runs.compare_frames import CompareHistory
from engine.runs.play_frames import PlayAbout, PlayHistory, play_about

from .theme import GUIDE, PLAYER_COLOURS, Chart, Figure, Trace, log_axis
from .words import short

# A regret this small, as a share of the payoff's range, is rounding around zero.
NOTHING = 1e-12
CONSTANTS = {"L": "slope L", "G": "slope G", "r": "range r", "D": "diameter D", "K": "actions K"}


def round_axis(rounds: int) -> Figure:
    return log_axis("Round t", 0.93, max(rounds, 10) * 1.07)


def history_line(
    name: str, history: PlayHistory | CompareHistory, values: list[Any], **line: Any
) -> Trace:
    rounds = [numbers.round for numbers in history]
    return {"name": name, "x": rounds, "y": values, "mode": "lines", "line": {"width": 2} | line}


def newest_dot(trace: Trace) -> Trace:
    """Mark the newest point, and any that has no neighbour to be joined to."""
    drawn = [False, *(value is not None for value in trace["y"]), False]
    lone = [i for i in range(len(drawn) - 2) if drawn[i + 1] and not (drawn[i] or drawn[i + 2])]
    marked = sorted({*lone, len(trace["y"]) - 1})
    return {
        **{key: [trace[key][i] for i in marked] for key in "xy"},
        "mode": "markers",
        "marker": {"size": 6}
        | {key: trace["line"][key] for key in ["color"] if key in trace["line"]},
        "legendgroup": trace["name"],
        "showlegend": False,
        "hoverinfo": "skip",
    }


def few_digits(value: float) -> float:
    return float(f"{value:.5g}")


def regret_chart(history: PlayHistory, rounds: int) -> Chart:
    """`history` is the numbers of every frame so far, and `rounds` the length of the whole run."""
    spread = play_about(history).spread
    least = NOTHING * spread
    regrets = [[numbers.regrets[player] for numbers in history] for player in (0, 1)]
    end = max(rounds, 10)
    decay = play_about(history).decay
    # A bandit's regret starts to fall later.
    height = spread / (4 if decay == 0.5 else 2)
    guide = [height, height * end**-decay]
    bounds = _bounds(history)
    positive = [regret for each in regrets for regret in each if regret > least]
    gaps = [few_digits(each.gap) if each.gap > least else None for each in history]
    lowest = min([guide[1] / 3, *positive, *filter(None, gaps)])
    bottom = 10 ** (math.floor(2 * math.log10(lowest) - 0.5) / 2)
    top = min(2 * max([spread, *(trace["y"][0] for trace in bounds)]), 1e4 * spread)

    traces: list[Trace] = []
    for player, (values, colour) in enumerate(zip(regrets, PLAYER_COLOURS, strict=True)):
        shown = [few_digits(value) if value > least else None for value in values]
        line = history_line(f"Player {player + 1}", history, shown, color=colour)
        traces += [line, newest_dot(line)]
        below = [(t, value) for t, value in zip(line["x"], values, strict=True) if value <= least]
        height = bottom * (top / bottom) ** (0.025 + 0.035 * player)
        if below:
            traces.append(floor_marks(line["name"], below, height, colour))
    gap = history_line("Gap", history, gaps, width=2.5)
    traces += [gap, newest_dot(gap)]
    guide_name = "1/√t guide" if decay == 0.5 else f"Bandit guide, slope −1/{1 / decay:.0f}"
    guide_line = {"color": GUIDE, "width": 1.5, "dash": "dot"}
    traces += [
        *bounds,
        {
            "name": guide_name,
            "x": [1, end],
            "y": guide,
            "mode": "lines",
            "line": guide_line,
        },
    ]
    layout = {
        "xaxis": round_axis(rounds),
        "yaxis": log_axis("Regret per round, and gap", bottom, top),
    }
    reading = _standings(*(values[-1] if abs(values[-1]) > least else 0 for values in regrets))
    notes = _bound_notes(play_about(history))
    if len(positive) < 2 * len(history):
        notes.append("▼ marks regret of zero or less: no fixed action did better.")
    return Chart(
        "regret", "Regret and gap", {"data": traces, "layout": layout}, reading, tuple(notes)
    )


def _standings(first: float, second: float) -> str:
    """Say two regrets in words, since "trails by" a negative amount is no English.

    >>> _standings(0.25, -0.5)
    'Each round, player 1 trails its best fixed action by 0.25; player 2 beats its own by 0.5.'
    """

    def standing(regret: float, action: str) -> str:
        verb = "trails" if regret > 0 else "beats"
        return f"{verb} {action} by {short(abs(regret))}" if regret else f"matches {action}"

    other = f"; player 2 {standing(second, 'its own')}"
    if min(first, second) > 0:
        other = f", player 2 by {short(second)}"
    return f"Each round, player 1 {standing(first, 'its best fixed action')}{other}."


def floor_marks(name: str, below: list[tuple[int, float]], height: float, colour: str) -> Trace:
    """A logarithmic axis has no place for these regrets, so they are marked along its foot."""
    return {
        "name": f"{name}: zero or less",
        "x": [t for t, _ in below],
        "y": [height] * len(below),
        "customdata": [few_digits(value) for _, value in below],
        "hovertemplate": "Round %{x:,}: %{customdata}",
        "mode": "markers",
        "marker": {"symbol": "triangle-down", "color": colour, "size": 8},
        "legendgroup": name,
        "showlegend": False,
    }


def _bounds(history: PlayHistory) -> list[Trace]:
    curves = [
        (f"Bound {player + 1}", [few_digits(each.bounds[player] or 0) for each in history], colour)
        for player, colour in enumerate(PLAYER_COLOURS)
        if history[0].bounds[player] is not None
    ]
    # One curve would hide the other, and the higher of the two holds for both players.
    if len(curves) == 2:
        pairs = list(zip(curves[0][1], curves[1][1], strict=True))
        if all(math.isclose(*pair, rel_tol=0.1) for pair in pairs):
            curves = [("Bound for both", list(map(max, pairs)), GUIDE)]
    return [
        history_line(name, history, values, color=colour, width=1.5, dash="6px,4px")
        for name, values, colour in curves
    ]


def _bound_notes(about: PlayAbout) -> list[str]:
    """Give the constants once, with both players' values where they differ."""
    bounds = {player: bound for player, bound in zip("xy", about.bounds, strict=True) if bound}
    if not bounds:
        return ["No regret bound applies to these learners on this game, with these updates."]
    values: dict[str, dict[str, str]] = {}
    for player, bound in bounds.items():
        for name, value in bound.constants.items():
            values.setdefault(CONSTANTS.get(name, name), {})[player] = short(value, 3)
    constants = []
    for name, each in values.items():
        told = " and ".join(f"{value} for {player}" for player, value in each.items())
        shared = len(each) == len(bounds) and len(set(each.values())) == 1
        constants.append(f"{name} = {next(iter(each.values())) if shared else told}")
    estimated = " (estimated)" * any(bound.estimated for bound in bounds.values())
    return [f"Bound on expected regret{estimated}: {', '.join(constants)}."]
