"""Many threads wait on the network, and a few answer."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import get_content_length

# gunicorn gives a thread to a connection that a browser opens ahead of need, for 5 s, and to a
# phone for as long as it takes to download a script. So a room needs many.
WAITING_THREADS = 200
# More would only fight the coordinator for the GIL, and each keep a heap and a connection.
ANSWERING_THREADS = 4
LARGEST_READ_AHEAD = 256_000


def answered_in_turn(application: WSGIApplication) -> WSGIApplication:
    """Build responses on a few threads, in order of arrival. The caller's thread sends them."""
    answering = ThreadPoolExecutor(ANSWERING_THREADS, "answer")

    def queued(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if 0 < (length := get_content_length(environ) or 0) <= LARGEST_READ_AHEAD:
            environ["wsgi.input"] = BytesIO(environ["wsgi.input"].read(length))
        return answering.submit(application, environ, start_response).result()

    return queued
