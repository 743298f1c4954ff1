"""Compressing a body once. Flask-Compress would do the same work again for each visitor."""

import gzip
from functools import lru_cache

import brotli
from flask import Response, g, request

from ..server.bulk import KEPT, with_bulk

_WORTH_KEEPING = range(2000, 1_000_000)


def compressed_once(response: Response) -> Response:
    """For scripts and style sheets. Browsers accept Brotli only over HTTPS or from localhost."""
    if encoding := request.accept_encodings.best_match(["br", "gzip"]):
        response.set_data(_compressed_file(response.get_data(), encoding))
        response.content_encoding = encoding
    return response


def compressed_reply(response: Response) -> Response:
    """Viewers of one run get the same replies. They are kept apart, so as not to oust scripts."""
    body, text = response.get_data(), g.get("bulk")
    if "gzip" in request.accept_encodings and len(text or body) in _WORTH_KEEPING:
        response.set_data(_compressed_reply(body, text))
        response.content_encoding = "gzip"
    elif text:
        response.set_data(with_bulk(body, text))
    return response


@lru_cache(maxsize=64)
def _compressed_file(body: bytes, encoding: str) -> bytes:
    return brotli.compress(body, quality=7) if encoding == "br" else gzip.compress(body, 6)


@lru_cache(maxsize=KEPT)
def _compressed_reply(body: bytes, text: bytes | None) -> bytes:
    return gzip.compress(with_bulk(body, text), 6)
