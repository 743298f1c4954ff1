"""The real app in this process. Each client is a browser of its own."""

import pytest

from app import create_app
from components.runs.listing import row_of
from components.server.context import service, visitor
from engine.jobs.settings import Settings
from tests.support.jobs import ended
from tests.support.questions import ADDRESS, ask, call


class Browser:
    def __init__(self, server):
        self.client = server.test_client()
        self.client.get("/")
        with self.client:
            self.client.get("/healthz")
            self.service, self.visitor = service(), visitor()

    def start(self, spec):
        return self.service.submit(spec, self.visitor)

    def finish(self, spec):
        key = self.start(spec)
        assert ended(self.service, key).state == "finished"
        return key

    def ask(self, name, /, **question):
        return ask(self.client, name, question)

    def page(self, **view):
        """Return the properties that the Runs page is sent, by the components' ids."""
        return self.client.post(ADDRESS, json=call("runs", view)).json.get("sideUpdate", {})

    def charts(self, **choice):
        return self.page(**choice)['{"board":"overlay"}']["data"]

    def table(self, **choice):
        return self.client.post("/api/overlay/table.csv", json=choice)

    def runs(self):
        return [row_of(entry) for entry in self.service.runs(self.visitor)]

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
