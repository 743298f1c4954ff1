"""The system's WebKit and Firefox, which Playwright cannot drive, through WebDriver's commands."""

import json
import socket
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import Request

from tests.support.processes import PATIENCE_SECONDS, Program, clean_environment, free_port
from tests.support.programs import find
from tests.support.server import open_url

# Each command's path in WebDriver's HTTP form, and its name in Firefox's Marionette.
COMMANDS = {
    "url": "Navigate",
    "execute/sync": "ExecuteScript",
    "actions": "PerformActions",
    "window/rect": "SetWindowRect",
    "screenshot": "TakeScreenshot",
}


class DriverError(Exception):
    pass


def _connected(port):
    with suppress(OSError):
        return socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)


def _environment(home, **variables):
    folders = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]
    return clean_environment(**dict.fromkeys(folders, home), **variables)


@contextmanager
def webkit(home):
    """Yield a function that sends a command. WebKitGTK has no headless mode, so it gets Xvfb."""
    port = free_port()

    def send(path, body=None):
        request = Request(f"http://127.0.0.1:{port}/{path}", body and json.dumps(body).encode())
        try:
            with open_url(request, timeout=PATIENCE_SECONDS) as reply:
                return json.load(reply)["value"]
        except HTTPError as error:
            with error:
                raise DriverError(error.read().decode()) from None

    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1500x1100x24"]
    environment = _environment(home, WEBKIT_DISABLE_COMPOSITING_MODE=1, NO_AT_BRIDGE=1, TMPDIR=home)
    command = [*screen, find("webkit"), f"--port={port}"]
    with Program(command, home / "log", env=environment) as driver:
        driver.wait_for(lambda: _connected(port)).close()
        session = send("session", {"capabilities": {}})["sessionId"]
        yield lambda command, **body: send(f"session/{session}/{command}", body or None)


@contextmanager
def firefox(home):
    """Yield a function that sends a command. Debian has no geckodriver, which would relay it."""
    port = free_port()
    preferences = {
        "marionette.port": port,
        # It would call on its maker's hosts. The tests' addresses are numbers.
        "network.dns.disabled": True,
        "browser.download.alwaysOpenPanel": False,
    }
    lines = [f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items()]
    (home / "user.js").write_text("".join(lines))
    command = [find("firefox"), "--headless", "--marionette", "--no-remote", "--profile", home]
    with (
        Program(command, home / "log", env=_environment(home)) as browser,
        browser.wait_for(lambda: _connected(port)) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
            return json.loads(replies.read(int(length)))

        def send(name, body):
            message = json.dumps([0, 0, f"WebDriver:{name}", body])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = receive()
            if error:
                raise DriverError(error["message"])
            return result.get("value")

        receive()
        send("NewSession", {})
        yield lambda command, **body: send(COMMANDS[command], body)
