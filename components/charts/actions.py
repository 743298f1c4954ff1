"""A finite domain's charts: a bar for each action."""

import numpy as np

from engine.types import Floats

from . import words
from .canvas import MOST_NAMED, Canvas
from .theme import Figure, Trace, axis, plain

# Up to this many bars have their heights written on them.
MOST_CAPTIONED = 8
MOST_LISTED = 4
# An action with less of the play is left out of a reading.
NOTABLE = 0.005
_TOPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.12)


def probability_axis(title: str, tallest: float) -> Figure:
    """The top moves in a few steps, so that it mostly holds still."""
    top = next((top for top in _TOPS if top >= 1.15 * tallest), _TOPS[-1])
    return axis(title, range=[0, top], tickformat=".0%" if top > 0.05 else ".2~%")


def mixed_strategy(canvas: Canvas, shares: Floats, known: Floats | None = None) -> Figure:
    """Draw how often each action is played, and a `known` equilibrium as a line across each bar."""
    traces = [canvas.bars("Share of play", shares, 0.7) | {"showlegend": known is not None}]
    highest = shares if known is None else np.maximum(shares, known)
    if known is not None:
        traces.append(canvas.levels("An equilibrium", known, dash="dot"))
    if len(shares) <= MOST_NAMED:
        traces.append(_captions(canvas, shares, highest))
    layout = {
        "xaxis": canvas.line_axis(),
        "yaxis": probability_axis("Share of play", highest.max()),
    }
    return {"data": traces, "layout": layout}


def _captions(canvas: Canvas, shares: Floats, heights: Floats) -> Trace:
    """Write each share above its bar or, where there is no room, show it to the pointer."""
    assert canvas.listed
    trace: Trace = {"x0": 0, "dx": 1, "y": heights.round(4).tolist(), "showlegend": False}
    trace |= {"text": [f"{share:.0%}" for share in shares], "textposition": "top center"}
    trace |= {"hovertext": [plain(name) for name in canvas.listed.names]}
    trace |= {"hovertemplate": "%{hovertext}: %{text}<extra></extra>", "cliponaxis": False}
    if len(shares) <= MOST_CAPTIONED:
        return trace | {"mode": "text"}
    return trace | {"mode": "markers", "marker": {"opacity": 0}}


def shares_in_words(canvas: Canvas, shares: Floats, rounds: int) -> str:
    assert canvas.listed
    names, start = canvas.listed.names, f"After {words.rounds(rounds)}"
    notable = np.flatnonzero(shares >= NOTABLE)
    if 0 < len(notable) <= MOST_LISTED and shares[notable].sum() > 0.95:
        return f"{start}: {', '.join(f'{names[at]} {shares[at]:.0%}' for at in notable)}."
    top, used = int(shares.argmax()), np.count_nonzero(shares)
    most = f"{names[top]} most often ({words.short(100 * shares[top])}%)"
    return f"{start}, it has played {used:,} of its {len(shares):,} actions, and {most}."
