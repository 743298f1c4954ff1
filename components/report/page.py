"""Charts and tables as one HTML file that needs nothing else. All text is escaped here."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from ..charts.theme import CONFIG, FONT, Chart, themed
from .tables import Cell, Table


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    text: str
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()


def _shown(cell: Cell, number_format: str) -> str:
    if cell is None or isinstance(cell, str):
        return "–" if cell is None else cell
    return format(cell, "," if isinstance(cell, int) else number_format).replace("-", "−")


def write_page(
    title: str, lead: str, sections: Sequence[Section], downloads: Mapping[str, bytes]
) -> str:
    """Return the page. `downloads` are files, by name, that it carries inside itself."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"shown": _shown, "base64": lambda data: b64encode(data).decode()}
    figures = [themed(chart.figure) for section in sections for chart in section.charts]
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    return template.render(
        title=title,
        lead=lead,
        sections=sections,
        downloads=downloads,
        font=FONT,
        plotly=get_plotlyjs(),
        # Plotly's encoder writes <, > and / as escapes, so no label can end the script.
        drawing=to_json_plotly({"figures": figures, "config": CONFIG | {"responsive": True}}),
    )
