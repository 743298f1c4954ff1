"""`regretlab serve`: gunicorn, or waitress on Windows."""

import os
import signal
import socket
import sys
from importlib import import_module
from typing import Any

from engine.inputs import InputError
from engine.jobs.service import Service
from engine.jobs.settings import Settings

from .address import is_local
from .cores import choose_core, stay_on_core
from .interfaces import own_address
from .system import allow_open_files
from .threads import WAITING_THREADS

# A browser keeps six open. Past the limit gunicorn closes each after one reply, and its whole
# process waits for the other end to close too.
CONNECTIONS = 8000
# For the store, the cache, the workers' pipes and the files being sent.
SPARE_FILES = 100
WINDOWS = sys.platform == "win32"


def authority(host: str, port: int) -> str:
    """Write a host and port as in an address.

    >>> authority("::1", 8050)
    '[::1]:8050'
    """
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def gunicorn_options(settings: Settings, stop_on_hangup: bool) -> dict[str, Any]:
    connections = min(CONNECTIONS, max(allow_open_files() - SPARE_FILES, 20))
    # Under nohup the signal arrives ignored, and the server is meant to outlive its terminal.
    stop_on_hangup &= signal.getsignal(signal.SIGHUP) != signal.SIG_IGN
    return {
        "bind": authority(settings.host, settings.port),
        "workers": settings.web_workers,
        "worker_class": "gthread",
        "threads": min(WAITING_THREADS, connections // 2),
        "worker_connections": connections,
        "keepalive": 30,
        # Only a process that is stuck, or still importing on a slow machine, stays silent so long.
        "timeout": 120,
        "graceful_timeout": 5,
        # The most that gunicorn allows, short of no limit. A long game travels in the fragment.
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "when_ready": lambda master: _stop_on_hangup() if stop_on_hangup else None,
        "pre_fork": choose_core,
        "post_worker_init": _get_ready,
        "loglevel": "debug" if settings.log_level == "debug" else "warning",
        "accesslog": "-" if settings.log_level == "debug" else None,
    }


def _get_ready(worker: Any) -> None:
    _load_geometry()
    stay_on_core(worker)


def _stop_on_hangup() -> None:
    """gunicorn would reload when its terminal closes, and stay open to the room unseen."""
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def serve(settings: Settings) -> None:
    """Serve until interrupted. What would stop it from starting is raised as an `InputError`."""
    _listen(settings).close()
    Service(settings).stop()
    # `app.server` reads its settings from the environment, as under `gunicorn app:server`.
    os.environ.update(settings.environment())
    print(_greeting(settings), flush=True)
    if WINDOWS:
        from .windows import run_waitress

        _load_geometry()
        run_waitress(_load_server(), _listen(settings), settings)
    else:
        _run_gunicorn(settings)


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {authority(settings.host, settings.port)}: {cause}. Choose another "
            "address with --host and --port, or REGRETLAB_HOST and REGRETLAB_PORT."
        ) from None


def _greeting(settings: Settings) -> str:
    def url(host: str) -> str:
        return f"http://{authority(host, settings.port)}{settings.path_prefix}"

    everywhere = settings.host in ("0.0.0.0", "::")
    lines = [f"Regret Lab is at {url('localhost' if everywhere else settings.host)}"]
    if settings.public_url:
        lines.append(f"Others open {settings.public_url}")
    elif everywhere and (host := own_address()):
        lines.append(f"Others on this network open {url(host)}")
    elif everywhere:
        lines.append(
            "Its address in the room cannot be seen from here, as in a container. Publish the "
            f"port (docker run -p {settings.port}:{settings.port}), and type the address under "
            "Share or set REGRETLAB_PUBLIC_URL."
        )
    elif is_local(settings.host):
        lines.append("Only this computer can open it; --host 0.0.0.0 opens it to the room.")
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _load_geometry() -> None:
    """Load what polygons need before anyone asks. It would hold up a first frame by 0.6 s."""
    from engine.games.build import build_game
    from engine.games.catalogue import find_game

    from ..charts.canvas import Canvas

    Canvas(build_game(find_game("g3")).domain_x, 0).atlas("KDE")


def _load_server() -> Any:
    return import_module("app").server


def _run_gunicorn(settings: Settings) -> None:
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in gunicorn_options(settings, stop_on_hangup=True).items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return _load_server()

    Application().run()
