"""What the shell may ask of a page."""

from collections.abc import Callable
from dataclasses import dataclass

from dash import Dash
from dash.development.base_component import Component

from ..playback.scenes import Scene


@dataclass(frozen=True, slots=True)
class Page:
    path: str  # without the path prefix
    name: str  # in the navigation
    layout: Callable[[str], Component]  # from the whole address, on every visit
    register: Callable[[Dash], None]  # adds the page's callbacks to one app
    scene: Scene | None = None  # how the page's kind of run is played back
