"""Many threads wait on the network, and a few answer."""

import threading
from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import get_content_length

# gunicorn gives a thread to a connection that a browser opens ahead of need, for 5 s, and to a
# phone for as long as it takes to download a script. So a room needs many.
WAITING_THREADS = 200
# More would only fight the coordinator for the GIL, and each keep a connection to the store.
ANSWERING_THREADS = 4
LARGEST_READ_AHEAD = 256_000


def answered_in_turn(application: WSGIApplication) -> WSGIApplication:
    """Build only a few responses at once. Receiving and sending take no turn."""
    answering = threading.Semaphore(ANSWERING_THREADS)

    def queued(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if 0 < (length := get_content_length(environ) or 0) <= LARGEST_READ_AHEAD:
            environ["wsgi.input"] = BytesIO(environ["wsgi.input"].read(length))
        with answering:
            return application(environ, start_response)

    return queued
