"""Links that open a run, and say how to show it. assets/js/playback/launch.js reads them."""

from typing import Any

from dash.development.base_component import Component

from engine.runs.links import write_link
from engine.runs.spec import CompareSpec, PlaySpec

from .fields import page_link


def run_link(
    text: str,
    spec: PlaySpec | CompareSpec,
    view: str,
    speed: float = 1,
    lesson: str = "",
    **properties: Any,
) -> Component:
    """`lesson` names a cue, which stands above the run for as long as it is on screen."""
    path = "/compare" if isinstance(spec, CompareSpec) else "/"
    named = f"&lesson={lesson}" if lesson else ""
    # In the fragment, the view and speed last through a new tab or a copied link.
    address = f"{path}?{write_link(spec)}{named}#{view},{speed:g}"
    return page_link(text, address, **properties)
