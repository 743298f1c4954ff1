"""Scripts and style sheets for a room full of phones: few requests, each compressed once."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from flask import Response, request

from .linker import link

# Each bundle's address under assets/, and the files that it is made from. A script's address is
# that of its first module. Plotly is its makers' build with only the plots on x and y axes, which
# is under a third the size of the whole.
BUNDLES = {
    "css/all.css": "css/**/*.css",
    "js/early.js": "js/**/*.js",
    "js/main.js": "js/**/*.js",
    "vendor/plotly.js": "vendor/plotly-cartesian.min.js",
}
# Chrome then compiles a script as it downloads, off the thread that the page is waiting for.
_COMPILE_EARLY = b"//# allFunctionsCalledOnLoad\n"


@dataclass(frozen=True, slots=True)
class Bundle:
    body: bytes
    fingerprint: str


def bundle(assets: Path, name: str) -> Bundle:
    """Return a bundle as its files now stand, so that an edit needs only a reload."""
    paths = sorted(assets.glob(BUNDLES[name]))
    return _built(assets, name, tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=len(BUNDLES))
def _built(assets: Path, name: str, files: tuple[tuple[Path, int], ...]) -> Bundle:
    if name.startswith("js/"):
        body = link(assets / name).encode()
    else:
        body = b"\n".join(path.read_bytes() for path, _ in files)
    if name.endswith(".js"):
        body = _COMPILE_EARLY + body
    return Bundle(body, hashlib.sha256(body).hexdigest()[:12])


def compressed_once(response: Response) -> Response:
    """Flask-Compress would do the same work again for each visitor."""
    if "gzip" in request.accept_encodings:
        response.set_data(_gzipped(response.get_data()))
        response.content_encoding = "gzip"
    return response


def compressed_reply(response: Response) -> Response:
    """Viewers of one run get the same replies. They are kept apart, so as not to oust scripts."""
    if "gzip" in request.accept_encodings and len(body := response.get_data()) in _WORTH_KEEPING:
        response.set_data(_gzipped_reply(body))
        response.content_encoding = "gzip"
    return response


_WORTH_KEEPING = range(2000, 1_000_000)
_gzipped = lru_cache(maxsize=32)(partial(gzip.compress, compresslevel=6))
_gzipped_reply = lru_cache(maxsize=24)(partial(gzip.compress, compresslevel=4))
