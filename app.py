"""The dashboard. `gunicorn app:server` serves it with settings from the environment."""

from functools import cache
from pathlib import Path

from dash import Dash
from flask import Flask

from components.challenge.page import PAGE as CHALLENGE
from components.classroom.page import PAGE as CLASS
from components.compare.page import PAGE as COMPARE
from components.controls.questions import show_refusal
from components.exports import dialog, saving
from components.exports.routes import add_export_routes
from components.learn.page import PAGE as LEARN
from components.play.page import PAGE as PLAY
from components.runs.changes import add_import_route
from components.runs.page import PAGE as RUNS
from components.server.base import create_server
from components.shell.document import Dashboard, add_document
from components.shell.layout import add_shell
from components.sweep.page import PAGE as SWEEP
from engine.jobs.settings import Settings

# In the order of the navigation.
PAGES = (PLAY, COMPARE, SWEEP, CHALLENGE, CLASS, RUNS, LEARN)
SCENES = {page.scene.kind: page.scene for page in PAGES if page.scene}


def create_app(settings: Settings) -> Dash:
    """Return a dashboard with its job service started. Its `server` is the WSGI application."""
    server = create_server(settings)
    # HTML stays as it is, because the server reads it to allow its one inline script.
    server.config["COMPRESS_MIMETYPES"] = ["application/json", "text/css", "text/javascript"]
    app = Dashboard(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="Regret Lab",
        description="Watch two learners find the equilibrium of a continuous zero-sum game.",
        assets_folder=str(Path(__file__).with_name("assets")),
        include_assets_files=False,
        routes_pathname_prefix="/",
        requests_pathname_prefix=settings.path_prefix,
        # A callback's components are on the screen only while its page is.
        suppress_callback_exceptions=True,
        include_pages_meta=False,
        update_title=None,
        compress=True,
        on_error=show_refusal,
        use_async=False,
        shared_storage=None,
    )
    add_document(app)
    saving.register(app)
    dialog.register(app, SCENES)
    add_shell(app, PAGES, dialogs=[saving.save_dialog(), dialog.export_dialog()])
    add_import_route(app.server, SCENES)
    add_export_routes(app.server, SCENES)
    return app


@cache
def _default_server() -> Flask:
    return create_app(Settings()).server


def __getattr__(name: str) -> Flask:
    """Build `server` when it is asked for, so that importing this module starts nothing."""
    if name == "server":
        return _default_server()
    raise AttributeError(name)
