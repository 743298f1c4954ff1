"""Self-play over time: each player's regret (Figure 2 of the paper), and the value bracket."""

import math
from typing import Any

from engine.games.files import Known
from engine.runs.compare_frames import CompareHistory
from engine.runs.play_frames import PlayAbout, PlayHistory, play_about

from .theme import GUIDE, PLAYER_COLOURS, Chart, Figure, Trace, axis, faded, log_axis, plain
from .words import at_most, bracket, short

# A regret this small, as a share of the payoff's range, is rounding around zero.
NOTHING = 1e-12
CONSTANTS = {"L": "slope L", "G": "slope G", "r": "range r", "D": "diameter D"}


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
        "marker": {"color": trace["line"]["color"], "size": 6},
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
    guide = [spread / 4, spread / 4 / math.sqrt(end)]
    bounds = _bounds(history)
    positive = [regret for each in regrets for regret in each if regret > least]
    bottom = 10 ** (math.floor(2 * math.log10(min([guide[1] / 3, *positive])) - 0.5) / 2)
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
    guide_line = {"color": GUIDE, "width": 1.5, "dash": "dot"}
    traces += [
        *bounds,
        {"name": "1/√t guide", "x": [1, end], "y": guide, "mode": "lines", "line": guide_line},
    ]
    layout = {"xaxis": round_axis(rounds), "yaxis": log_axis("Regret per round", bottom, top)}
    reading = _standings(*(values[-1] if abs(values[-1]) > least else 0 for values in regrets))
    notes = _bound_notes(play_about(history))
    if len(positive) < 2 * len(history):
        notes.append("▼ marks regret of zero or less: no fixed action did better.")
    return Chart("regret", "Regret", {"data": traces, "layout": layout}, reading, tuple(notes))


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
        return ["No regret bound applies to these learners on this game."]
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


def bracket_chart(history: PlayHistory, rounds: int, known: Known | None) -> Chart:
    """What each player's play so far guarantees. A game's value lies between the two."""
    lower, upper = [each.value_lower for each in history], [each.value_upper for each in history]
    secures = history_line("Player 1 secures", history, lower, color=PLAYER_COLOURS[0])
    concedes = history_line("Player 2 concedes", history, upper, color=PLAYER_COLOURS[1])
    concedes |= {"fill": "tonexty", "fillcolor": faded(GUIDE, 0.16)}
    traces = [secures, concedes]
    if len(history) == 1:
        traces += [newest_dot(secures), newest_dot(concedes)]
    levels = _known_levels(known)
    for name, level in levels.items():
        ends = {"x": [1, max(rounds, 10)], "y": [level, level]}
        traces.append({"name": name, **ends, "mode": "lines", "line": {"width": 1, "dash": "dot"}})

    spread = play_about(history).spread
    low, high = min([*lower, *levels.values()]), max([*upper, *levels.values()])
    margin = 0.06 * (high - low if high - low > NOTHING * spread else spread)
    long_labels = not 0.01 < margin < 50 or abs(high) > 50
    value_axis = axis("Payoff", range=[low - margin, high + margin], automargin=long_labels)
    if 1e3 < abs(high) < 1e12:
        value_axis |= {"exponentformat": "none", "separatethousands": True}
    figure = {"data": traces, "layout": {"xaxis": round_axis(rounds), "yaxis": value_axis}}

    gap = upper[-1] - lower[-1]
    secured, conceded = bracket(lower[-1], upper[-1], spread)
    reading = f"Player 1 secures {secured} and player 2 concedes {conceded}. Gap: {at_most(gap)}."
    notes = ["Found by searching the whole domain: a measurement, not a proof."]
    if known and known.value is not None:
        digits = 10 if abs(known.value) > 1e3 * spread else 6
        notes.append(f"The known value is {short(known.value, digits)}.")
    elif play_about(history).can_jump:
        notes.append("This payoff can jump, so the game may have no value to close on.")
    return Chart("bracket", "Value bracket", figure, reading, tuple(notes))


def _known_levels(known: Known | None) -> dict[str, float]:
    if known is None:
        return {}
    if known.value is not None:
        text = (known.value_text or "").replace("pi", "π")
        return {f"Value {plain(text) if len(text) <= 8 else ''}".strip(): known.value}
    ends = {"Lower value": known.lower, "Upper value": known.upper}
    return {name: level for name, level in ends.items() if level is not None}
