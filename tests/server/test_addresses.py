import socket
from types import SimpleNamespace

import psutil
import pytest

from components.server import interfaces
from components.server.address import OPEN_TO_THE_ROOM, UNKNOWN_ADDRESS
from components.server.serve import serve
from engine.inputs import InputError
from engine.jobs.settings import Settings

LINUX = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.1", "wlan0": "192.0.2.9"}
WINDOWS = {
    "Ethernet 2": "192.168.56.2 0A-00-27-00-00-0B",
    "VMware Network Adapter VMnet8": "192.168.80.1",
    "vEthernet (WSL)": "172.20.0.1",
    "Tailscale": "100.64.0.7",
    "Local Area Connection* 2": "169.254.3.4",
}


@pytest.fixture(autouse=True)
def machine(monkeypatch, tmp_path):
    def give(addresses):
        entries = {
            name: [
                SimpleNamespace(family=family, address=address)
                for family, address in zip(
                    (socket.AF_INET, psutil.AF_LINK), both.split(), strict=False
                )
            ]
            for name, both in addresses.items()
        }
        links = {name: SimpleNamespace(isup=name != "eth0") for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: links)

    monkeypatch.setattr(interfaces, "LINKS", tmp_path)
    give(LINUX)
    return give


@pytest.mark.parametrize(
    ("settings", "asked", "listening", "url", "advice"),
    [
        ({}, "localhost:81", "127.0.0.1", "http://localhost:81/", OPEN_TO_THE_ROOM),
        ({}, "localhost:81", "0.0.0.0", "http://192.0.2.9:81/", ""),
        ({}, "localhost:9000", "0.0.0.0", "http://localhost:9000/", UNKNOWN_ADDRESS),
        ({"host": "0.0.0.0"}, "[::1]:81", "waitress.invalid", "http://192.0.2.9:81/", ""),
        ({"path_prefix": "lab"}, "lab.example", "127.0.0.1", "http://lab.example/lab/", ""),
        ({"public_url": "https://u.example/a"}, "localhost", "::1", "https://u.example/a/", ""),
    ],
)
def test_the_address_for_a_room(open_server, settings, asked, listening, url, advice):
    client = open_server(**settings).test_client()
    environ = {"HTTP_HOST": asked, "SERVER_NAME": listening, "SERVER_PORT": "81"}
    room = client.get("/room", environ_overrides=environ).json
    assert (room["url"], room["advice"]) == (url, advice)


def test_a_forwarded_request_to_localhost_is_offered_none_of_our_addresses(client):
    environ = {"SERVER_NAME": "0.0.0.0", "HTTP_HOST": "localhost", "REMOTE_ADDR": "172.17.0.1"}
    room = client.get("/room", environ_overrides=environ).json
    assert (room["url"], room["advice"]) == ("http://localhost/", UNKNOWN_ADDRESS)


@pytest.mark.parametrize(
    ("real", "address"),
    [
        ({"Ethernet 3": "10.8.0.6", "Wi-Fi": "192.0.2.9"}, "192.0.2.9"),
        ({"Ethernet": "192.0.2.5"}, "192.0.2.5"),
        ({}, None),
    ],
)
def test_virtual_adapters_are_never_offered(machine, real, address):
    machine(WINDOWS | real)
    assert interfaces.own_address() == address


def correct(client, typed):
    return client.post("http://localhost:8050/correct", json=typed)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" 192.168.1.20 ", "http://192.168.1.20:8050/"),
        ("192.168.1.20:9000", "http://192.168.1.20:9000/"),
        ("Adas-MacBook.local", "http://adas-macbook.local:8050/"),
        ("HTTPS://lab.example/runs?game=g2", "https://lab.example/"),
        ("[2001:db8::7]", "http://[2001:db8::7]:8050/"),
    ],
)
def test_a_correction_holds_in_its_own_browser_until_it_is_cleared(open_server, typed, url):
    server, room = open_server(), "http://localhost:8050/room"
    lecturer, student = server.test_client(), server.test_client()
    found = student.get(room).json
    advice = OPEN_TO_THE_ROOM if ":8050" in url else ""  # this server listens on loopback
    assert correct(lecturer, typed).json == {"url": url, "advice": advice}
    assert (lecturer.get(room).json["url"], student.get(room).json) == (url, found)
    assert correct(lecturer, "").json == lecturer.get(room).json == found


@pytest.mark.parametrize(
    "typed",
    ["localhost", "0.0.0.0", "192.168.1", "192.168.1.300", "a b", "a:b", "ftp://a", 'a"><b', "a@b"],
)
def test_an_address_that_cannot_work_is_refused(client, typed):
    client.application.testing = True
    with pytest.raises(InputError, match="address"):
        correct(client, typed)


@pytest.mark.parametrize("prefix", ["/user/a@b.example", "/user/a%40b.example", "/user/zo%C3%AB"])
def test_a_prefix_may_hold_a_user_name(open_server, prefix):
    reply = open_server(path_prefix=prefix).test_client().get(f"{prefix}/")
    assert "Hello" in reply.text
    assert f"Path={prefix}" in reply.headers["Set-Cookie"].split("; ")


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
