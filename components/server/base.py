"""The Flask server under the Dash app."""

import atexit
import os
import sqlite3

from flask import Flask, Response, jsonify, request

from engine.jobs.logs import configure_logs
from engine.jobs.service import Service
from engine.jobs.settings import MEGABYTE, Settings

from . import guards
from .caching import open_cache
from .context import EXTENSION, Context, service, signing_key
from .proxy import behind_proxy
from .secret import secret_key
from .system import allow_open_files, fix_media_types
from .threads import answered_in_turn
from .visitors import Visitors

YEAR = 365 * 24 * 3600


def create_server(settings: Settings) -> Flask:
    """Return a guarded server whose jobs are running.

    Give Dash `requests_pathname_prefix=settings.path_prefix` and `routes_pathname_prefix="/"`.
    """
    configure_logs(settings.log_level)
    allow_open_files()
    fix_media_types()
    server = Flask(__name__, static_folder=None)
    # Flask would take debug mode from FLASK_DEBUG.
    server.debug = False
    server.json = guards.BoundedJSON(server)
    server.config["MAX_CONTENT_LENGTH"] = int(settings.max_request_mb * MEGABYTE)
    application = answered_in_turn(behind_proxy(server.wsgi_app, settings))
    server.wsgi_app = application  # type: ignore[assignment]

    jobs = Service(settings)
    secret = secret_key(jobs.database)
    visitors = Visitors(settings, secret)
    cache = open_cache(server, settings, secret)
    server.extensions[EXTENSION] = Context(jobs, cache, visitors, secret)
    server.before_request(guards.refuse_other_sites)
    server.before_request(guards.refuse_large_bodies)
    server.after_request(guards.protect)
    server.after_request(visitors.remember)
    server.after_request(keep_static_files)
    server.add_url_rule("/healthz", view_func=healthz)
    start_jobs(jobs)
    return server


def start_jobs(jobs: Service) -> None:
    jobs.start()
    atexit.register(jobs.stop)
    if os.environ.get("SERVER_SOFTWARE", "").startswith("gunicorn"):
        # With --preload this is gunicorn's master, and neither threads nor SQLite connections
        # survive a fork. So the master gives the jobs up to the web workers that it forks.
        os.register_at_fork(before=jobs.stop, after_in_child=jobs.start)


def healthz() -> Response:
    parts = service().health()
    try:
        # After the file is replaced, a process that starts would disagree with this one.
        parts["key"] = secret_key(service().database) == signing_key()
    except (OSError, sqlite3.Error):
        parts["key"] = False
    healthy = all(parts.values())
    response = jsonify(status="ok" if healthy else "failing", **parts)
    response.status_code = 200 if healthy else 503
    response.cache_control.no_store = True
    return response


def keep_static_files(response: Response) -> Response:
    """Let browsers keep an asset, since Dash puts its time of change in its address."""
    if request.path.startswith("/assets/") and "m" in request.args and response.status_code == 200:
        response.headers["Cache-Control"] = f"public, max-age={YEAR}, immutable"
    return response
