"""Serving behind a reverse proxy."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from engine.jobs.settings import Settings


def behind_proxy(application: WSGIApplication, settings: Settings) -> WSGIApplication:
    """Mount an application at the path prefix, whether or not the proxy strips that."""
    prefix = settings.path_prefix.rstrip("/")

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(settings.path_prefix):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
        environ["SCRIPT_NAME"] = prefix
        return application(environ, start_response)

    served = mounted if prefix else application
    if not settings.proxies:
        return served
    # Each proxy adds to the list of addresses, but sets the scheme and host outright.
    return ProxyFix(served, x_for=settings.proxies, x_proto=1, x_host=1)
