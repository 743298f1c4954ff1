"""A finite domain's charts: a bar for each action."""

import numpy as np

from engine.types import Floats

from . import words
from .canvas import LONGEST_TICK, MOST_NAMED, Canvas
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
    traces.append(_captions(canvas, shares))
    layout = {
        "xaxis": canvas.line_axis(),
        "yaxis": probability_axis("Share of play", highest.max()),
    }
    return {"data": traces, "layout": layout}


def _captions(canvas: Canvas, shares: Floats) -> Trace:
    """Write each share at the foot of its bar or, where there is no room, name the tallest bars."""
    assert canvas.listed
    trace: Trace = {"mode": "text", "textposition": "top center", "showlegend": False}
    trace |= {"cliponaxis": False, "hoverinfo": "skip"}
    if len(shares) <= MOST_CAPTIONED:
        text = [f"{share:.0%}" for share in shares]
        return trace | {"x0": 0, "dx": 1, "y": [0] * len(shares), "text": text}
    tallest: list[int] = []
    for at in np.argsort(-shares)[: MOST_LISTED * (len(shares) > MOST_NAMED)].tolist():
        room = all(
            abs(at - other) > len(shares) / 8 or shares[other] - shares[at] > shares.max() / 7
            for other in tallest
        )
        tallest += [at] * bool(room and shares[at] > shares.max() / 10)
    text = [plain(canvas.listed.names[at][:LONGEST_TICK]) for at in tallest]
    return trace | {"x": tallest, "y": shares[tallest].round(4).tolist(), "text": text}


def shares_in_words(canvas: Canvas, shares: Floats, rounds: int) -> str:
    assert canvas.listed
    names, start = canvas.listed.names, f"After {words.rounds(rounds)}"
    notable = np.flatnonzero(shares >= NOTABLE)
    if 0 < len(notable) <= MOST_LISTED and shares[notable].sum() > 0.95:
        played = ", ".join(f"{names[at]} ({shares[at]:.0%})" for at in notable)
        return f"{start}: {played}."
    top, used = int(shares.argmax()), np.count_nonzero(shares)
    most = f"{names[top]} most often ({words.short(100 * shares[top])}%)"
    return f"{start}, it has played {used:,} of its {len(shares):,} actions, and {most}."
