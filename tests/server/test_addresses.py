import socket
from types import SimpleNamespace

import psutil
import pytest

from components.server.serve import serve
from engine.inputs import InputError
from engine.jobs.settings import Settings

INTERFACES = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.1", "wlan0": "192.0.2.9"}


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in INTERFACES.items()
    }
    links = {name: SimpleNamespace(isup=name != "eth0") for name in INTERFACES}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: links)


@pytest.mark.parametrize(
    ("settings", "asked", "listening", "url", "loopback_only"),
    [
        ({}, "localhost:8050", "127.0.0.1", "http://localhost:8050/", True),
        ({}, "localhost:8050", "0.0.0.0", "http://192.0.2.9:8050/", False),
        ({"host": "0.0.0.0"}, "[::1]:81", "waitress.invalid", "http://192.0.2.9:81/", False),
        ({"path_prefix": "lab"}, "lab.example", "127.0.0.1", "http://lab.example/lab/", False),
        ({"public_url": "https://u.example/a"}, "localhost", "::1", "https://u.example/a/", False),
    ],
)
def test_the_address_for_a_room(open_server, settings, asked, listening, url, loopback_only):
    client = open_server(**settings).test_client()
    environ = {"HTTP_HOST": asked, "SERVER_NAME": listening}
    [room] = client.get("/room", environ_overrides=environ).json
    assert room == {"url": url, "loopback_only": loopback_only}


@pytest.mark.parametrize("path", ["/lab/", "/lab", "/"])
def test_a_proxy_may_strip_the_prefix_or_not(open_server, path):
    client = open_server(path_prefix="/lab", proxies=1).test_client()
    reply = client.get(path, headers={"X-Forwarded-Proto": "https"})
    assert "Hello" in reply.text
    assert {"Path=/lab", "Secure"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert client.get("/laboratory").status_code == 404


def test_a_port_in_use_gets_a_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = Settings(data_dir=tmp_path, port=taken.getsockname()[1])
        with pytest.raises(InputError, match=r"Cannot listen on 127\.0\.0\.1:.*--port"):
            serve(settings)
