"""Scripts and style sheets for a room full of phones: few requests, each compressed once."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Response, request

# Each bundle's address under assets/, and the files that it joins. Plotly is its makers' build
# with only the plots on x and y axes, which is under a third the size of the whole.
BUNDLES = {
    "css/all.css": "css/**/*.css",
    "js/all.js": "js/**/*.js",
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
    return _joined(tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=len(BUNDLES))
def _joined(files: tuple[tuple[Path, int], ...]) -> Bundle:
    body = b"\n".join(path.read_bytes() for path, _ in files)
    if files[0][0].suffix == ".js":
        body = _COMPILE_EARLY + body
    return Bundle(body, hashlib.sha256(body).hexdigest()[:12])


def compressed_once(response: Response) -> Response:
    """Flask-Compress would do the same work again for each visitor."""
    if "gzip" in request.accept_encodings:
        response.set_data(_gzipped(response.get_data()))
        response.content_encoding = "gzip"
    return response


@lru_cache(maxsize=32)
def _gzipped(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=6)
