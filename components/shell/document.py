"""The HTML document, and the delivery of its scripts to a room full of phones."""

import gzip
import re
from typing import Any

from dash import Dash
from dash.fingerprint import check_fingerprint
from flask import Response, request
from plotly.offline import get_plotlyjs_version

from ..server.base import YEAR

_LIBRARIES = "_dash-component-suites/"
_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" type="image/svg+xml" href="PREFIXassets/icon.svg">
    <script src="PREFIXassets/early.js"></script>
    {%css%}
    <script defer src="PREFIXPLOTLY"></script>
  </head>
  <body>
    <noscript>Regret Lab needs JavaScript to draw its plots.</noscript>
    {%app_entry%}
    {%config%}
    {%scripts%}
    {%renderer%}
  </body>
</html>"""


class Dashboard(Dash):
    def interpolate_index(self, *args: Any, **parts: Any) -> str:
        """Leave out Dash's polyfill for old browsers: it slows Plotly down in all the others."""
        parts["scripts"] = re.sub(
            r'<script src="[^"]*/polyfill@[^"]*"></script>', "", parts["scripts"]
        )
        return str(super().interpolate_index(*args, **parts))


def add_document(app: Dash) -> None:
    """Load Plotly from the start, where Dash would wait for the first graph to ask for it."""
    plotly = f"{_LIBRARIES}plotly/package_data/plotly.min.js?m={get_plotlyjs_version()}"
    prefix = app.config.requests_pathname_prefix
    app.index_string = _DOCUMENT.replace("PLOTLY", plotly).replace("PREFIX", prefix)
    compressed: dict[str, bytes] = {}

    @app.server.after_request
    def deliver_scripts(response: Response) -> Response:
        if response.status_code != 200 or not request.path.startswith(f"/{_LIBRARIES}"):
            return response
        if "m" in request.args:
            response.cache_control.max_age = YEAR
        if "gzip" in request.accept_encodings:
            # Flask-Compress would spend 0.2 s on Plotly again for each visitor.
            name, _ = check_fingerprint(request.path)
            if name not in compressed:
                compressed[name] = gzip.compress(response.get_data(), compresslevel=3)
            response.set_data(compressed[name])
            response.content_encoding = "gzip"
        return response
