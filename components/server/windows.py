"""Serving on Windows, where gunicorn does not run."""

import logging
import socket
import threading
import time
from contextlib import suppress
from wsgiref.types import WSGIApplication

from waitress import create_server

from engine.jobs.settings import Settings

from .threads import ANSWERING_THREADS

# waitress waits with select(), which on Windows fails past 512 sockets. So several loops accept
# from one port, and each stops accepting short of that. Together they hold 640 pages of six.
LOOPS = 8
SOCKETS_IN_A_LOOP = 480


def run_waitress(application: WSGIApplication, listener: socket.socket, settings: Settings) -> None:
    # It warns whenever one loop is full or a request waits, and neither is a fault.
    logging.getLogger("waitress").setLevel(logging.ERROR)
    for _ in range(LOOPS):
        loop = create_server(
            application,
            sockets=[listener],
            threads=ANSWERING_THREADS,
            connection_limit=SOCKETS_IN_A_LOOP,
            channel_timeout=30,
            cleanup_interval=10,
            # Otherwise waitress removes X-Forwarded-* before the app can read it.
            clear_untrusted_proxy_headers=not settings.proxies,
        )
        threading.Thread(target=loop.run, name="waitress", daemon=True).start()
    # Ctrl-C interrupts a sleep on Windows, but not a wait for a thread.
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(60)
