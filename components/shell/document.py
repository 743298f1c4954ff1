"""The HTML document, and the delivery of its scripts."""

import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from dash import Dash
from flask import Response, request

from .bundles import BUNDLES, bundle
from .compression import compressed_once, compressed_reply

# Dash's polyfill for old browsers slows Plotly down in all the others, and no page has its table.
_UNUSED = re.compile(r'<script src="[^"]*/(polyfill@|dash_table/)[^"]*"></script>')
_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" type="image/svg+xml" href="{%icon%}">
    <script src="assets/js/early.js"></script>
    <link rel="stylesheet" href="assets/css/all.css">
    <meta id="plotly" name="plotly" content="assets/vendor/plotly.js">
  </head>
  <body>
    <noscript>Regret Lab needs JavaScript to draw its plots.</noscript>
    <p class="too-old">
      This browser is too old for Regret Lab, which needs iOS or Safari 15.4, Chrome 105 or
      Firefox 121. Update it, or open the link on another device.
    </p>
    <p id="offline" class="offline" role="alert" hidden>
      The server cannot be reached. Trying again…
      <button type="button" class="small" data-action="retry">Retry now</button>
    </p>
    {%app_entry%}
    {%config%}
    <script src="assets/js/main.js"></script>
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


def icon(app: Dash) -> str:
    """Return the logo as a data: address. A browser would otherwise ask for it again and again."""
    picture = Path(app.config.assets_folder, "icon.svg").read_bytes()
    return f"data:image/svg+xml;base64,{b64encode(picture).decode()}"


def add_document(app: Dash) -> None:
    app.index_string = _DOCUMENT.replace("{%icon%}", icon(app))

    def send_bundle(name: str) -> Response:
        body = bundle(Path(app.config.assets_folder), name).body
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return compressed_once(Response(body, mimetype=kind))

    for name in BUNDLES:
        app.server.add_url_rule(f"/assets/{name}", view_func=send_bundle, defaults={"name": name})

    @app.server.after_request
    def compress(response: Response) -> Response:
        if response.status_code != 200:
            return response
        if request.path.startswith("/_dash-component-suites/"):
            return compressed_once(response)
        return compressed_reply(response) if request.path.startswith("/_dash-") else response
