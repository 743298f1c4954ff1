"""Serving behind a reverse proxy."""

from collections.abc import Iterable
from ssl import SSLSocket
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from engine.jobs.settings import Settings


def behind_proxy(application: WSGIApplication, settings: Settings) -> WSGIApplication:
    """Mount an application at the path prefix, whether or not the proxy strips that."""
    # WSGI hands paths over unescaped, as Latin-1.
    prefix = unquote(settings.path_prefix.rstrip("/"), "latin-1")

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
        environ["SCRIPT_NAME"] = prefix
        return application(environ, start_response)

    served = mounted if prefix else application
    if not settings.proxies:
        return _without_forwarded_scheme(served)
    # Each proxy adds to the list of addresses, but sets the scheme and host outright.
    return ProxyFix(served, x_for=settings.proxies, x_proto=1, x_host=1)


def _without_forwarded_scheme(application: WSGIApplication) -> WSGIApplication:
    """gunicorn, however it was started, believes X-Forwarded-Proto from its own machine."""

    def direct(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if connection := environ.get("gunicorn.socket"):
            environ["wsgi.url_scheme"] = "https" if isinstance(connection, SSLSocket) else "http"
        return application(environ, start_response)

    return direct
