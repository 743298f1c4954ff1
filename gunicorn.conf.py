"""Read by `gunicorn app:server` in this folder: the options of `regretlab serve`."""

from components.server.serve import gunicorn_options
from engine.jobs.settings import Settings

globals().update(gunicorn_options(Settings()))
