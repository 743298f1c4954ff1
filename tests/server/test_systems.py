"""Real servers under the conditions of Windows, macOS, a terminal and a container."""

import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection

import pytest

from components.server.system import allow_open_files
from tests.support.processes import Program, clean_environment, is_running, wait_until
from tests.support.server import GUNICORN, ROOT, SERVE, Server, open_url

pytestmark = pytest.mark.slow

AS_ON_WINDOWS = [sys.executable, "-m", "tests.support.as_on_windows", "serve"]


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), AS_ON_WINDOWS) as server:
        yield server


def hold_connections(server, count):
    """Be answered on each of many connections, which all stay open as a browser's do."""
    allow_open_files()
    with ExitStack() as stack:
        for _ in range(count):
            phone = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, 60)))
            phone.request("GET", "/assets/icon.svg")
            reply = phone.getresponse()
            assert (reply.status, bool(reply.read())) == (200, True)
        assert server.healthy()
    assert "Traceback" not in server.output()


def test_windows_serves_a_class_of_300(windows):
    hold_connections(windows, 6 * 300)


def test_scripts_are_scripts_whatever_the_registry_says(windows):
    with open_url(windows.url) as reply:
        paths = re.findall(r'(?:src|href)="(/[^"]*\.(js|css))["?]', reply.read().decode())
    assert len(paths) > 3
    for path, ending in paths:
        with open_url(windows.url + path) as reply:
            assert reply.headers.get_content_type().endswith(
                "javascript" if ending == "js" else "css"
            )


@pytest.mark.parametrize("limit", ["-Sn", "-n"], ids=["as on macOS", "for good"])
def test_a_limit_of_256_open_files_drops_no_request(tmp_path, limit):
    with Server(tmp_path, ["sh", "-c", f'ulimit {limit} 256; exec "$@"', "sh", *SERVE]) as server:
        hold_connections(server, 600)


def test_web_processes_keep_to_a_core_each_and_computing_ones_do_not(tmp_path):
    cores = os.sched_getaffinity(0)

    def allowed(server):
        master, *others = server.family()
        web = [each for each in others if each.ppid() == master.pid]
        computing = [each for each in others if "engine.jobs.worker" in each.cmdline()]
        found = [[set(each.cpu_affinity()) for each in kind] for kind in (web, computing)]
        return [len(each) for each in found[0]] == [1, 1] and found[1] and found

    with Server(tmp_path, web_workers=2) as server:
        web, computing = server.wait_for(lambda: allowed(server))
    assert len(set.union(*web)) == min(2, len(cores))
    assert computing == [cores]


@pytest.mark.parametrize("command", [SERVE, GUNICORN], ids=["serve", "gunicorn"])
def test_closing_the_terminal_stops_the_server(tmp_path, command):
    window, terminal = pty.openpty()
    server = Server(tmp_path, ["setsid", "--ctty", *command])
    server.options["stdin"] = terminal
    with server:
        os.close(terminal)
        family = server.family()
        os.close(window)
        wait_until(lambda: not any(map(is_running, family)), 60)


def test_under_nohup_the_server_outlives_its_terminal(tmp_path):
    with Server(tmp_path, ["nohup", *SERVE]) as server:
        [web] = server.process.children()
        server.process.send_signal(signal.SIGHUP)
        server.wait_for(lambda: not is_running(web) and server.healthy())


# A network of the test's own, whose only link is one of a veth pair, as in Docker.
CONTAINER = """
set -e
mount -t sysfs none /sys
ip link add eth0 type veth peer name docker0
ip address add 172.17.0.2/16 dev eth0
for link in lo eth0 docker0; do ip link set $link up; done
exec "$@"
"""
ASK_AS_LOCALHOST = """
import http.client, json, sys
server = http.client.HTTPConnection(sys.argv[1], 8050)
server.request("GET", "/_dash-layout", headers={"Host": "localhost:8050"})
print(json.load(server.getresponse()))
"""


def test_a_container_never_offers_its_private_address(tmp_path):
    command = [
        "unshare",
        "--map-root-user",
        "--net",
        "--mount",
        "sh",
        "-c",
        CONTAINER,
        "sh",
        *SERVE,
    ]
    environment = clean_environment(data_dir=tmp_path, host="0.0.0.0", workers=1, web_workers=1)

    def ask(address):
        inside = ["nsenter", f"-t{server.process.pid}", "-U", "-n", "--preserve-credentials"]
        asking = [*inside, sys.executable, "-c", ASK_AS_LOCALHOST, address]
        return subprocess.run(asking, capture_output=True, text=True).stdout

    with Program(command, tmp_path / "log", env=environment, cwd=ROOT) as server:
        server.wait_for(lambda: "Ctrl-C" in server.output())
        for address in ("172.17.0.2", "127.0.0.1"):
            layout = server.wait_for(partial(ask, address))
            assert "'room': 'http://localhost:8050/'" in layout
    assert "172.17" not in server.output()
    assert "-p 8050:8050" in server.output()
