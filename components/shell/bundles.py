"""Scripts and style sheets for a room full of phones: each kind in one request."""

import hashlib
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .linker import link

# Each bundle's address under assets/, and the files that it is made from. A script's address is
# that of its first module. scripts/plotly/ builds Plotly.
BUNDLES = {
    "css/all.css": "css/**/*.css",
    "js/early.js": "js/**/*.js",
    "js/main.js": "js/**/*.js",
    "vendor/plotly.js": "vendor/plotly.min.js",
}
# Chrome then compiles a script as it downloads, off the thread that the page is waiting for.
_COMPILE_EARLY = b"//# allFunctionsCalledOnLoad\n"


@dataclass(frozen=True, slots=True)
class Bundle:
    body: bytes
    fingerprint: str


def bundle(assets: Path, name: str) -> Bundle:
    """Return a bundle as its files now stand, so that an edit needs only a reload."""
    return _built(assets, name, _files(assets, BUNDLES[name], int(time.monotonic())))


@lru_cache(maxsize=len(BUNDLES))
def _files(assets: Path, pattern: str, _second: int) -> tuple[tuple[Path, int], ...]:
    """Return files with their times of change. A busy server looks only once a second."""
    return tuple((path, path.stat().st_mtime_ns) for path in sorted(assets.glob(pattern)))


@lru_cache(maxsize=len(BUNDLES))
def _built(assets: Path, name: str, files: tuple[tuple[Path, int], ...]) -> Bundle:
    if name.startswith("js/"):
        body = link(assets / name).encode()
    else:
        body = b"\n".join(path.read_bytes() for path, _ in files)
    if name.endswith(".js"):
        body = _COMPILE_EARLY + body
    return Bundle(body, hashlib.sha256(body).hexdigest()[:12])
