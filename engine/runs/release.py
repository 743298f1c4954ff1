"""Which code produced a result."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

ENGINE = Path(__file__).parents[1]
NUMERICAL_LIBRARIES = ("numpy", "scipy", "numba", "shapely")


@cache
def release() -> str:
    """Return a fingerprint of all the code that a run's numbers depend on.

    A version number would not do: an install from git changes without it, and a checkpoint is
    only good for the code that wrote it.
    """
    return fingerprint(ENGINE, NUMERICAL_LIBRARIES)


def fingerprint(package: Path, libraries: Iterable[str]) -> str:
    """Digest a package's sources and the versions of some libraries."""
    digest = hashlib.sha256(" ".join(map(version, libraries)).encode())
    sources = [*package.rglob("*.py"), *package.rglob("*.lark")]
    for source in sorted(sources, key=Path.as_posix):
        digest.update(source.read_text("utf-8").encode())
    return digest.hexdigest()[:8]
