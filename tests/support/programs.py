"""The programs that tests need. `python -m tests.support.programs NAME` exits 0 if it is there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
COMMANDS = {
    "redis": ["redis-server", "valkey-server"],
    "firefox": ["firefox-esr", "firefox"],
    "webkit": ["WebKitWebDriver"],
    "chromium-shell": ["chromium-headless-shell", "chrome-headless-shell"],
}


def system_chromium():
    """Return a browser on the PATH, passing over Ubuntu's script that only says to get a snap."""
    for path in filter(None, map(shutil.which, CHROMIUM_NAMES)):
        if subprocess.run([path, "--version"], capture_output=True).returncode == 0:
            return path
    return None


def find_chromium(playwright):
    """Return what the CHROMIUM variable names, else Playwright's download, else the system's."""
    downloaded = playwright.chromium.executable_path
    return os.environ.get("CHROMIUM") or (
        downloaded if Path(downloaded).exists() else system_chromium()
    )


def find_headless_chromium(playwright):
    """Prefer the build without a browser's own windows, which opens a page for half the work."""
    return os.environ.get("CHROMIUM") or find("chromium-shell") or find_chromium(playwright)


def find_node():
    """Playwright carries a Node.js of its own."""
    import playwright

    return shutil.which("node", path=Path(playwright.__file__).with_name("driver"))


def find(name):
    if name == "chromium":
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            return find_chromium(playwright)
    return next(filter(None, map(shutil.which, COMMANDS.get(name, [name]))), None)


if __name__ == "__main__":
    sys.exit(0 if find(sys.argv[1]) else 1)
