"""The real app in this process. Each client is a browser of its own."""

import pytest

from app import create_app
from components.server.context import service, visitor
from engine.jobs.settings import Settings
from tests.support.jobs import ended


class Browser:
    def __init__(self, server):
        self.client = server.test_client()
        self.client.get("/")
        with self.client:
            self.client.get("/api/runs")
            self.service, self.visitor = service(), visitor()

    def start(self, spec):
        return self.service.submit(spec, self.visitor)

    def finish(self, spec):
        key = self.start(spec)
        assert ended(self.service, key).state == "finished"
        return key

    def post(self, path, sent):
        return self.client.post(f"/api/runs/{path}", json=sent)

    def runs(self):
        return self.client.get("/api/runs").json["runs"]

    def export(self, key, ending):
        return self.client.get(f"/api/exports/{key}/{ending}")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = {"max_active_runs": 4, "max_saved_runs": 2}
    server = create_app(
        Settings(data_dir=tmp_path_factory.mktemp("data"), workers=1, **limits)
    ).server
    yield server
    with server.app_context():
        service().stop()


@pytest.fixture
def me(site):
    return Browser(site)


@pytest.fixture
def stranger(site):
    return Browser(site)
