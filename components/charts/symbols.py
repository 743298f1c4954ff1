"""How a comparison tells learners apart: twelve colours are too many, so each has a shape too."""

from engine.runs.compare_frames import (
    CompareHistory,
    compare_about,
)
from engine.timeline import frame_rounds

from .theme import SERIES_COLOURS, Trace

# assets/css/compare.css draws the same shapes in legends. ▼ is taken: it marks zero or less.
SYMBOLS = (
    *("circle", "square", "triangle-up", "diamond", "x", "star", "cross", "hourglass"),
    *("triangle-right", "bowtie", "triangle-left", "pentagon"),
)
MARKS = 4  # on a curve of full length


def label(name: str) -> str:
    """Return a learner's name as short as a legend needs it.

    >>> label("norm:1.5"), label("ogd"), label("entropy")
    ('1.5-norm', 'OGD', 'Entropy')
    """
    family, _, number = name.partition(":")
    if number:
        return f"{number}-{family}"
    return name.upper() if len(name) <= 4 else name.capitalize()


def place_of(history: CompareHistory, name: str) -> int:
    """Return a learner's place in the whole run, which holds when others are hidden."""
    return list(compare_about(history).learners).index(name)


def colours_of(history: CompareHistory) -> dict[str, str]:
    return {name: SERIES_COLOURS[place_of(history, name)] for name in history[0].learners}


def learner_marks(
    history: CompareHistory, name: str, curve: Trace, length: int | None = None
) -> Trace:
    """Return a learner's shapes on a curve, which has a point for each frame unless told."""
    names = list(compare_about(history).learners)
    length = length or len(frame_rounds(compare_about(history).rounds))
    return symbol_marks(curve, names.index(name), len(names), length)


def symbol_marks(curve: Trace, place: int, count: int, length: int) -> Trace:
    """Return the shapes on curve `place` of `count`, which will end with `length` points.

    Curves take turns, so that those which coincide all show, and no shape moves as they grow.

    >>> curve = {"name": "GP", "x": range(24), "y": range(24), "line": {"color": "red"}}
    >>> [symbol_marks(curve, place, 2, 24)["x"] for place in range(2)]
    [[1, 7, 13, 19], [4, 10, 16, 22]]
    """
    turns = {int(length * (mark + (place + 0.5) / count) / MARKS) for mark in range(MARKS)}
    marked = sorted(turn for turn in turns if turn < len(curve["x"]))
    marker = {"symbol": SYMBOLS[place], "color": curve["line"]["color"], "size": 9}
    return {
        "name": curve["name"],
        "legendgroup": curve.get("legendgroup", curve["name"]),
        # Plotly leaves a trace with no points out of its legend.
        **{key: [curve[key][turn] for turn in marked] or [None] for key in "xy"},
        "mode": "markers",
        "marker": marker | {"line": {"width": 0.5}},
        "hoverinfo": "skip",
    }


def legend_key(trace: Trace) -> Trace:
    """Return a trace's entry in the legend, with nothing drawn."""
    return trace | {"x": [None], "y": [None]}


def hollow(marks: Trace) -> Trace:
    """Return the outlines of some shapes, for a curve that belongs to another."""
    outline = {"symbol": f"{marks['marker']['symbol']}-open", "size": 7, "line": {"width": 1}}
    return marks | {"marker": marks["marker"] | outline, "showlegend": False}
