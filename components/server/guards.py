"""What the server refuses, and what it tells browsers to refuse."""

import base64
import hashlib
import logging
import re
from typing import Any
from urllib.parse import urlsplit

from flask import Response, request
from flask.json.provider import DefaultJSONProvider

from engine.jobs.settings import MEGABYTE

from .context import settings

# Plotly and Dash write inline styles, Plotly's WebGL traces compile their drawing code, and
# exporting a plot passes through data: and blob: images. No other host is ever allowed.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'; "
    "script-src 'self' 'unsafe-eval'"
)
GAME_UPLOADS = ("/api/games/upload", "/api/runs/import")
FORM_BYTES = 4096  # a form wraps its file in a few lines
INLINE_SCRIPT = re.compile(rb"<script[^>]*>(.*?)</script>", re.DOTALL)

log = logging.getLogger("regretlab.server")


class BoundedJSON(DefaultJSONProvider):
    """Treats a body nested past the stack's depth as malformed, so that it gets status 400."""

    def loads(self, s: str | bytes, **options: Any) -> Any:
        try:
            return super().loads(s, **options)
        except RecursionError:
            raise ValueError("The JSON is nested too deeply.") from None


def refusal(message: str, status: int) -> Response:
    return Response(message + "\n", status, mimetype="text/plain")


def refuse_other_sites() -> Response | None:
    """Let a page of another origin open our pages and files, and nothing else.

    Reading under /api/ counts as a change, since a poll resumes a stopped run.
    """
    if request.method in ("GET", "HEAD", "OPTIONS") and not request.path.startswith("/api/"):
        return None
    # Browsers send Sec-Fetch-Site only over HTTPS or to localhost, and Origin with every POST.
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site is not None:
        allowed = site in ("same-origin", "none")
    else:
        ours = {request.host, urlsplit(settings().public_url or "").netloc} - {""}
        allowed = origin is None or origin.partition("://")[2] in ours
    if allowed:
        return None
    log.warning(
        "Refused a request from the site %r to %r. Behind a proxy, set REGRETLAB_PUBLIC_URL.",
        origin,
        request.host,
    )
    return refusal("Requests from other sites are refused.", 403)


def refuse_large_bodies() -> Response | None:
    """Refuse before reading. Flask stops a body of undeclared length at the same size."""
    limit = settings().max_request_mb
    if request.path in GAME_UPLOADS:
        limit = settings().max_game_mb
        request.max_content_length = int(limit * MEGABYTE) + FORM_BYTES
    if (request.content_length or 0) > (request.max_content_length or limit * MEGABYTE):
        return refusal(f"A request to this server may be at most {limit:g} MB.", 413)
    return None


def protect(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    if response.mimetype != "text/html":
        return response
    # The shell's own inline scripts hold no visitor's text. Any that appear later cannot run.
    scripts = [] if response.direct_passthrough else INLINE_SCRIPT.findall(response.get_data())
    digests = {base64.b64encode(hashlib.sha256(code).digest()).decode() for code in scripts if code}
    policy = POLICY + "".join(f" 'sha256-{digest}'" for digest in sorted(digests))
    if request.args.get("embed") != "1":
        policy += "; frame-ancestors 'self'"
    response.headers["Content-Security-Policy"] = policy
    # An address holds a whole run, which is long and nobody else's business.
    response.headers["Referrer-Policy"] = "strict-origin"
    response.headers["Cache-Control"] = "private, no-cache"
    return response
