"""Finding the programs that tests need. It imports nothing that a bare Python lacks."""

import os
import shutil
from pathlib import Path

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def system_chromium():
    """Return the browser that the CHROMIUM variable names, or one on the PATH, or None."""
    found = filter(None, map(shutil.which, CHROMIUM_NAMES))
    return os.environ.get("CHROMIUM") or next(found, None)


def find_chromium(playwright):
    downloaded = playwright.chromium.executable_path
    return downloaded if Path(downloaded).exists() else system_chromium()


def find_redis():
    return shutil.which("redis-server") or shutil.which("valkey-server")
