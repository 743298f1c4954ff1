"""The real server in processes of its own, on a free loopback port."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.support.processes import Program, clean_environment, free_port

ROOT = Path(__file__).parents[2]
REGRETLAB = [sys.executable, "-m", "regretlab"]
SERVE = [*REGRETLAB, "serve"]
GUNICORN = [sys.executable, "-m", "gunicorn", "app:server"]

open_url = build_opener(ProxyHandler({})).open


class Server(Program):
    """A context manager. Name settings as `max_rounds=10` or `REGRETLAB_MAX_ROUNDS=10`.

    `url` has no slash at the end. `kill()` and then `start()` bring it back on the same port.
    """

    def __init__(self, data_dir, command=SERVE, cwd=ROOT, **variables):
        self.data_dir, self.port = Path(data_dir), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        defaults = {"data_dir": data_dir, "port": self.port, "workers": 1, "web_workers": 1}
        environment = clean_environment(**defaults | variables)
        super().__init__(command, self.data_dir / "server.log", env=environment, cwd=cwd)

    def start(self):
        super().start()
        self.wait_for(self.healthy)

    def healthy(self):
        try:
            with open_url(f"{self.url}/healthz", timeout=10):
                return True
        except OSError:
            return False

    def stop_runs(self):
        """A server sees a run to its end though nobody watches, and that can take many minutes."""
        with closing(sqlite3.connect(self.data_dir / "store.sqlite3", timeout=60)) as store, store:
            store.execute(
                "UPDATE results SET state = 'stopped' WHERE state IN ('queued', 'running')"
            )


def celery_worker(redis_server, folder, command=REGRETLAB, **variables):
    environment = clean_environment(**{"broker_url": redis_server.url, "workers": 1} | variables)
    return Program([*command, "worker"], folder / "worker.log", env=environment, cwd=ROOT)
