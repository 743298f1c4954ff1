"""Connections as a room full of phones makes them, to a real server."""

import socket
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.request import Request

import pytest

from engine.runs.links import LONGEST_QUERY
from tests.support.server import Server, open_url


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.mark.parametrize(
    "sent",
    [
        b"GET /healthz HTTP/1.1\r\n",
        b"POST /_dash-update-component HTTP/1.1\r\nHost: localhost\r\n"
        b"Content-Type: application/json\r\nContent-Length: 50\r\n\r\n{",
    ],
    ids=["in the headers", "in the body"],
)
def test_phones_that_fall_asleep_mid_request_hold_nobody_up(server, sent):
    with ExitStack() as phones:
        for _ in range(100):
            phones.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(sent)
        assert server.wait_for(server.healthy)


def test_the_longest_link_opens_and_an_endless_address_is_refused(server):
    with open_url(f"{server.url}/?custom={'a' * 2 * LONGEST_QUERY}") as reply:
        assert reply.status == 200
    with pytest.raises(HTTPError) as refused:
        open_url(f"{server.url}/?custom={'a' * 10_000}")
    with refused.value as reply:
        assert reply.status in (400, 414)


def test_without_a_proxy_a_forwarded_scheme_is_ignored(server):
    with open_url(Request(server.url, headers={"X-Forwarded-Proto": "https"})) as reply:
        assert "Secure" not in reply.headers["Set-Cookie"]
