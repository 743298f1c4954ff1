"""Scripts and style sheets for a room full of phones: each kind in one request."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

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
