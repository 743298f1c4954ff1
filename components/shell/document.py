"""The HTML document, and the delivery of its scripts."""

import re
from pathlib import Path
from typing import Any

from dash import Dash
from flask import Response, request

from .bundles import BUNDLES, bundle, compressed_once

# Dash's polyfill for old browsers slows Plotly down in all the others, and no page has its table.
_UNUSED = re.compile(r'<script src="[^"]*/(polyfill@|dash_table/)[^"]*"></script>')
_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" type="image/svg+xml" href="assets/icon.svg">
    <script src="assets/early.js"></script>
    <link rel="stylesheet" href="assets/css/all.css">
    <script defer src="assets/vendor/plotly.js"></script>
  </head>
  <body>
    <noscript>Regret Lab needs JavaScript to draw its plots.</noscript>
    {%app_entry%}
    {%config%}
    <script src="assets/js/all.js"></script>
    {%scripts%}
    {%renderer%}
  </body>
</html>"""


class Dashboard(Dash):
    def interpolate_index(self, *args: Any, **parts: Any) -> str:
        parts["scripts"] = _UNUSED.sub("", parts["scripts"])
        document = str(super().interpolate_index(*args, **parts))
        for name in BUNDLES:
            fingerprint = bundle(Path(self.config.assets_folder), name).fingerprint
            document = document.replace(f'"assets/{name}"', f'"assets/{name}?m={fingerprint}"')
        return document.replace('="assets/', f'="{self.config.requests_pathname_prefix}assets/')


def add_document(app: Dash) -> None:
    app.index_string = _DOCUMENT

    def send_bundle(name: str) -> Response:
        body = bundle(Path(app.config.assets_folder), name).body
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return compressed_once(Response(body, mimetype=kind))

    for name in BUNDLES:
        app.server.add_url_rule(f"/assets/{name}", view_func=send_bundle, defaults={"name": name})

    @app.server.after_request
    def deliver_libraries(response: Response) -> Response:
        library = request.path.startswith("/_dash-component-suites/")
        return compressed_once(response) if library and response.status_code == 200 else response
