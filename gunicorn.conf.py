"""Read by `gunicorn app:server` in this folder: the options of `regretlab serve`."""

import os

# Before NumPy loads. Its idle threads would spin on the cores that compute runs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from components.server.serve import gunicorn_options
from engine.jobs.settings import Settings

# Away from a terminal, SIGHUP is an operator's request to reload.
globals().update(gunicorn_options(Settings(), stop_on_hangup=any(map(os.isatty, (0, 1, 2)))))
