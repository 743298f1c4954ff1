"""Defaults of the operating system that would break a class."""

import mimetypes
import sys

# The most that macOS grants.
OPEN_FILES = 10_240
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def allow_open_files() -> int:
    """Raise the limit on open files, which is 256 on macOS, and return it. A page holds six."""
    if sys.platform == "win32":
        return OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= OPEN_FILES:
        return OPEN_FILES
    allowed = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


def fix_media_types() -> None:
    """Windows' registry may call a script plain text, which a browser then refuses to run."""
    for ending, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, ending)
