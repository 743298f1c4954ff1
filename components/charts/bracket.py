"""The value bracket of self-play: what each player's play so far guarantees."""

from engine.digits import scale
from engine.games.files import Known
from engine.runs.play_frames import PlayHistory, play_about

from . import words
from .curves import history_line, newest_dot, round_axis
from .theme import GUIDE, PLAYER_COLOURS, Chart, axis, faded, plain

# The axis zooms in once the bracket fills less than 1/THINNEST of it, so that it fills 1/ZOOMED.
THINNEST, ZOOMED = 10, 5
RECENT = 6  # frames whose brackets count, so that one lucky round does not zoom
# Of the value's scale. A closer view would only lengthen the labels.
CLOSEST = 1e-5
PROVED = "Both bounds are proved, against every action of the other player."
SEARCHED = "Not proved: both bounds were found by a search."


def bracket_chart(history: PlayHistory, rounds: int, known: Known | None) -> Chart:
    """A game's value lies between the two curves."""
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

    about = play_about(history)
    low, high = _window(lower, upper, about.spread)
    zoomed = min(lower) < low or max(upper) > high
    low, high = min([low, *levels.values()]), max([high, *levels.values()])
    margin = 0.06 * (high - low)
    long_labels = not 0.002 < margin < 50 or abs(high) > 50
    value_axis = axis("Payoff", range=[low - margin, high + margin], automargin=long_labels)
    if 1e3 < abs(high) < 1e12:
        value_axis |= {"exponentformat": "none", "separatethousands": True}
    elif high - low < 1e-3:
        value_axis |= {"exponentformat": "power"}
    figure = {"data": traces, "layout": {"xaxis": round_axis(rounds), "yaxis": value_axis}}

    secured, conceded = words.bracket(lower[-1], upper[-1], about.spread)
    gap = words.at_most(upper[-1] - lower[-1])
    reading = f"Player 1 secures {secured} and player 2 concedes {conceded}. Gap: {gap}."
    notes = [PROVED if about.proved else SEARCHED]
    if known and known.value is not None:
        digits = 10 if abs(known.value) > 1e3 * about.spread else 6
        notes.append(f"The known value is {words.short(known.value, digits)}.")
    elif about.can_jump:
        notes.append("This payoff can jump, so the game may have no value to close on.")
    if zoomed:
        notes.append("The axis zooms in as the bracket closes.")
    return Chart("bracket", "Value bracket", figure, reading, tuple(notes))


def _window(lower: list[float], upper: list[float], spread: float) -> tuple[float, float]:
    """Return the payoffs to show. The view holds still between zooms, so it is seldom redrawn.

    >>> _window([-8.0, -0.5], [8.0, 0.5], 20), _window([-8.0] + [-0.5] * 9, [8.0] + [0.5] * 9, 20)
    ((-8.0, 8.0), (-2.5, 2.5))
    """
    low, high = lower[0], upper[0]
    for frame in range(len(lower)):
        recent = slice(max(frame + 1 - RECENT, 0), frame + 1)
        least, most = min(lower[recent]), max(upper[recent])
        low, high = min(low, lower[frame]), max(high, upper[frame])
        middle = least / 2 + most / 2
        width = max(most - least, CLOSEST * scale(middle, spread), 1e-14 * abs(middle))
        if high - low > THINNEST * width or high - low < width:
            low, high = middle - ZOOMED / 2 * width, middle + ZOOMED / 2 * width
    return low, high


def _known_levels(known: Known | None) -> dict[str, float]:
    if known is None:
        return {}
    if known.value is not None:
        text = (known.value_text or "").replace("pi", "π")
        return {f"Value {plain(text) if len(text) <= 8 else ''}".strip(): known.value}
    ends = {"Lower value": known.lower, "Upper value": known.upper}
    return {name: level for name, level in ends.items() if level is not None}
