"""The look of every figure. A figure is a plain dict, since `go.Figure` takes 17 ms to build.

Traces take colours that read on both themes. Whatever differs between the themes is in the
template, which the page swaps without asking the server.
"""

import html
import math
from dataclasses import dataclass
from typing import Any, Literal

Figure = dict[str, Any]
Trace = dict[str, Any]
Theme = Literal["light", "dark"]

# Blue and orange stay apart under every common colour blindness.
PLAYER_COLOURS = ("#2b7fdb", "#e0730f")
PLAYER_NAMES = ("Player 1 (x)", "Player 2 (y)")
SERIES_COLOURS = (
    *PLAYER_COLOURS,
    *("#0f9d76", "#cc6fa8", "#8a6fe0", "#b39700", "#2aaec4", "#d64550"),
    *("#7a9a2e", "#a9774d", "#6f86ad", "#e08a7a"),
)
GUIDE = "#838b99"
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"

CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "displayModeBar": False,
    "showTips": False,
    "typesetMath": False,
    "doubleClick": "reset",
}

_PALETTES = {
    "light": {
        "card": "#ffffff",
        "ink": "#1a2130",
        "muted": "#566074",
        "grid": "#edf0f5",
        "edge": "#c5ccd8",
        "ramps": (
            ("#f1f6fd", "#a9cdf3", "#2b7fdb", "#0a2a5e"),
            ("#fef6ec", "#f8c88f", "#e0730f", "#612503"),
            ("#e0730f", "#f8d9b4", "#f5f5f5", "#b9d6f5", "#2b7fdb"),
        ),
    },
    "dark": {
        "card": "#181d27",
        "ink": "#e8ecf3",
        "muted": "#a2acbe",
        "grid": "#252c3a",
        "edge": "#465065",
        "ramps": (
            ("#1b2638", "#1e4c86", "#3f93ee", "#e2f0ff"),
            ("#2a231f", "#7d4513", "#ee8420", "#fff0d9"),
            ("#ee8420", "#7d4a1d", "#232833", "#22508a", "#3f93ee"),
        ),
    },
}
# Heat maps name one of these: a ramp for each player, and one that runs from y's colour to x's.
PLAYER_RAMPS = ("coloraxis", "coloraxis2")
PAYOFF_RAMP = "coloraxis3"
LEVELS = 127  # finer shades look the same, and compress worse


@dataclass(frozen=True, slots=True)
class Chart:
    """A complete figure, with the words that go around it on a page or in a report."""

    name: str  # stays the same from frame to frame
    title: str
    figure: Figure
    reading: str  # one plain line, which is also the figure's text alternative
    notes: tuple[str, ...] = ()  # small print
    height: float = 1.0  # in units of an ordinary plot's height
    wide: bool = False  # takes a whole row


def template(theme: Theme) -> Figure:
    """Return the Plotly template of a theme."""
    palette: dict[str, Any] = _PALETTES[theme]
    lines = {
        "gridcolor": palette["grid"],
        "linecolor": palette["edge"],
        "zeroline": False,
        "ticklabelstandoff": 3,
        # These two spare Plotly from measuring every label in every frame.
        "ticklabeloverflow": "allow",
        "tickangle": 0,
        "ticks": "",
        "title": {"standoff": 6, "font": {"size": 12}},
    }
    ramps = zip((*PLAYER_RAMPS, PAYOFF_RAMP), palette["ramps"], strict=True)
    layout = {
        "font": {"family": FONT, "size": 12, "color": palette["muted"]},
        "paper_bgcolor": palette["card"],
        "plot_bgcolor": palette["card"],
        "colorway": SERIES_COLOURS,
        "margin": {"l": 58, "r": 14, "t": 8, "b": 42},
        "xaxis": lines | {"showline": True},
        "yaxis": lines,
        "legend": {
            "orientation": "h",
            "traceorder": "normal",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
        },
        "hoverlabel": {"font": {"family": FONT}, "namelength": -1},
        "annotationdefaults": {"showarrow": False},
        "shapedefaults": {"line": {"color": palette["muted"]}},
        **{name: _colour_axis(colours) for name, colours in ramps},
    }
    # A line or marker with no colour of its own is drawn in ink, and such a fill erases.
    ink = {"color": palette["ink"]}
    rim = {"line": {"color": palette["card"]}}
    scatter = {"line": ink, "marker": ink | rim, "fillcolor": palette["card"], "textfont": ink}
    return {"layout": layout, "data": {"scatter": [scatter]}}


def _colour_axis(colours: tuple[str, ...]) -> Figure:
    """Maps hold bytes: level 0 is outside the domain, and 1 to `LEVELS` run along the ramp."""
    first, last = 1 / LEVELS, len(colours) - 1
    ramp = [[first + (1 - first) * step / last, colour] for step, colour in enumerate(colours)]
    scale = [[0, faded(colours[0], 0)], *ramp]
    return {"colorscale": scale, "cauto": False, "cmin": 0, "cmax": LEVELS, "showscale": False}


def themed(figure: Figure, theme: Theme = "light") -> Figure:
    """Return a figure that stands alone, as in a report."""
    return {**figure, "layout": {**figure["layout"], "template": template(theme)}}


def faded(colour: str, opacity: float) -> str:
    """Return a translucent form of a colour.

    >>> faded("#ff8000", 0.5)
    'rgba(255,128,0,0.5)'
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str) -> str:
    """Make a person's text safe as a label: Plotly reads tags, and TeX between dollar signs.

    >>> plain("<b>$1 & $2</b>")
    '&lt;b&gt;&#36;1 &amp; &#36;2&lt;/b&gt;'
    """
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def axis(title: str, **settings: Any) -> Figure:
    return {"title": {"text": title}, **settings}


def steady(top: float) -> float:
    """Round the top of an axis up, so that it holds still and a frame need not draw it again.

    >>> steady(3.3), steady(3.9)
    (4.0, 4.0)
    """
    return float(2 ** (math.ceil(3 * math.log2(top)) / 3))


def log_axis(title: str, least: float | None = None, most: float | None = None) -> Figure:
    """Return a logarithmic axis with ticks at powers of ten, fixed to a range if one is given."""
    scale = axis(title, type="log", exponentformat="power", minexponent=2, dtick=1)
    if least is None or most is None:
        return scale
    low, high = math.log10(least), math.log10(most)
    return scale | {"range": [low, high], "dtick": max(1, math.ceil((high - low) / 8))}
