"""Telling browsers apart, by a signed cookie that holds only a random name."""

import secrets

from flask import Response, request
from itsdangerous import BadSignature, Signer

from engine.jobs.limits import GUEST
from engine.jobs.settings import Settings

# The longest that browsers allow. Each page load starts it again.
COOKIE_SECONDS = 400 * 24 * 3600


class Visitors:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._signer = Signer(secret, salt="visitor")
        # Cookies ignore the port, so two servers on one host would overwrite a common name.
        self.cookie = f"regretlab-{self._digest('cookie')[:8]}"
        self._path = settings.path_prefix.rstrip("/") or "/"

    def _digest(self, text: str) -> str:
        return self._signer.get_signature(f"digest of {text}").decode()

    def _named(self) -> str | None:
        try:
            return self._signer.unsign(request.cookies.get(self.cookie, "")).decode()
        except BadSignature:
            return None

    def current(self) -> str:
        # Without a cookie the address stands in, so that dropping it gains no fresh limits.
        return self._named() or GUEST + self._digest(str(request.remote_addr))

    def remember(self, response: Response) -> Response:
        """Give the cookie with pages alone, so that no shared cache stores it with a file."""
        if response.mimetype == "text/html" and request.method == "GET":
            response.set_cookie(
                self.cookie,
                self._signer.sign(self._named() or secrets.token_hex(16)).decode(),
                max_age=COOKIE_SECONDS,
                path=self._path,
                secure=request.is_secure,
                httponly=True,
                samesite="Lax",
            )
        return response
