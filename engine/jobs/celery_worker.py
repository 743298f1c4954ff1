"""`regretlab worker`: compute slices for a server on another machine."""

import logging
import secrets
import socket
import sys
from importlib.util import find_spec

from ..inputs import InputError
from ..runs.release import release
from .logs import configure_logs
from .settings import Settings

log = logging.getLogger("regretlab.worker")


def require_celery() -> None:
    if not (find_spec("celery") and find_spec("redis")):
        raise InputError(
            "REGRETLAB_BROKER_URL needs Celery and Redis. In Regret Lab's folder, run: "
            'pip install ".[celery]"'
        )


def run_worker(settings: Settings) -> None:
    """Work until interrupted, with `settings.workers` computing processes and no data folder."""
    if (url := settings.broker_url) is None:
        raise InputError(
            "A worker needs the server's Redis. Set REGRETLAB_BROKER_URL, for example to "
            "redis://localhost:6379/0."
        )
    require_celery()
    from . import broker

    configure_logs(settings.log_level)
    app = broker.open_celery(url)
    app.conf.update(imports=[f"{__package__}.celery_tasks"], regretlab_log_level=settings.log_level)
    app.set_current()
    app.set_default()
    # Celery cannot fork on Windows, where each worker therefore computes on one core.
    pool, processes = ("solo", 1) if sys.platform == "win32" else ("prefork", settings.workers)
    log.info("Worker of release %s, with computing processes: %d", release(), processes)
    worker = app.Worker(
        hostname=f"{secrets.token_hex(4)}@{socket.gethostname()}",
        pool_cls=pool,
        concurrency=processes,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    sys.exit(worker.exitcode)
