"""Long text that many visitors' replies share.

Reading a dozen frames from the cache, and having Dash quote them, takes twice as long as the rest
of a request. So the callback returns a mark, and the text takes its place as the reply is sent.
"""

import json
from collections.abc import Callable
from functools import lru_cache

from flask import g

from .context import service

KEPT = 24
# No other part of a reply can hold this, since JSON escapes the quotes inside a string.
_MARK = {"bulk": True}
_QUOTED_MARK = json.dumps(_MARK, separators=(",", ":")).encode()


def bulk(name: str, build: Callable[[], str | None]) -> dict[str, bool] | None:
    """Return what stands for a text in this request's reply, or None if it cannot be built."""
    kept = _place(service(), name)
    if not kept and (text := build()) is not None:
        kept.append(json.dumps(text, ensure_ascii=False).encode())
    if not kept:
        return None
    g.bulk = kept[0]
    return _MARK


def with_bulk(body: bytes, text: bytes | None) -> bytes:
    return body if text is None else body.replace(_QUOTED_MARK, text, 1)


@lru_cache(maxsize=KEPT)
def _place(*_key: object) -> list[bytes]:
    return []
