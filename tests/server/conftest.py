from dataclasses import asdict

import pytest
from flask import request

from components.server import base
from components.server.address import correct_address, room_address
from components.server.context import visitor
from engine.jobs.settings import Settings

PAGE = "<p>Hello</p><script>var ours = 1;</script><script src='file.js'></script>"


def correct():
    return asdict(correct_address(request.json))


@pytest.fixture
def open_server(tmp_path, monkeypatch):
    """The real server with a few routes of the test's own, and no coordinator."""
    monkeypatch.setattr(base, "start_jobs", lambda jobs: None)

    def open_one(**settings):
        server = base.create_server(Settings(**{"data_dir": tmp_path / "data"} | settings))
        server.add_url_rule("/", "page", lambda: PAGE)
        server.add_url_rule("/who", "who", lambda: {"visitor": visitor()})
        server.add_url_rule("/room", "room", lambda: asdict(room_address()))
        server.add_url_rule("/correct", "correct", correct, methods=["POST"])
        server.add_url_rule("/act", "act", lambda: [len(request.get_data())], methods=["POST"])
        server.add_url_rule("/api/poll", "poll", lambda: {})
        return server

    return open_one


@pytest.fixture
def client(open_server):
    return open_server().test_client()
