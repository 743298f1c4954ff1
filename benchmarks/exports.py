"""Every export of a small and a large run, and the Runs page with a full list."""

import io
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from flask.testing import FlaskClient

from app import create_app
from components.report.tables import Table, write_csv
from components.runs.overlay import MOST_CHOSEN
from components.server.context import service, visitor
from engine.games.catalogue import find_game
from engine.jobs.settings import Settings
from engine.runs.spec import CompareSpec, PlaySpec, RunSpec
from tests.support.questions import ask

from .harness import Row, seconds

RUNS: dict[str, RunSpec] = {
    "G2, 10³ rounds": PlaySpec(game=find_game("g2"), rounds=1000),
    "G3, 10⁶ rounds": PlaySpec(game=find_game("g3"), rounds=10**6),
    "Example S.1, n = 3": CompareSpec(scenario="quadratics", dimension=3, rounds=1000),
}
ENDINGS = ("curves.csv", "distributions.csv", "result.json", "report.html")


def _finish(client: FlaskClient, spec: RunSpec) -> str:
    with client:
        client.get("/healthz")
        key = service().submit(spec, visitor())
        while (status := service().status(key)) and status.state in ("queued", "running"):
            time.sleep(0.01)
    return key


def _writing_csv() -> Row:
    numbers = np.random.default_rng(0).random((50_000, 4))
    table = Table("", ["s1", "s2", "s3", "weight"], numbers.tolist())
    baseline = seconds(lambda: np.savetxt(io.StringIO(), numbers, "%.17g", ","))
    return Row("50,000 points as CSV", seconds(lambda: write_csv(table)), baseline=baseline)


def _exports(client: FlaskClient) -> Iterator[Row]:
    for name, spec in RUNS.items():
        key = _finish(client, spec)
        for ending in ENDINGS:
            fetch = partial(client.get, f"/api/exports/{key}/{ending}")
            yield Row(f"{name}: {ending}, the whole request", 1e3 * seconds(fetch), "ms")


def _full_list(client: FlaskClient, length: int) -> Iterator[Row]:
    games = [find_game("g2"), find_game("g3").edited(title="Typed")]
    keys = [
        _finish(client, PlaySpec(game=games[0], rounds=1000, seed=n)) for n in range(MOST_CHOSEN)
    ]
    for seed in range(length - len(keys)):
        _finish(client, PlaySpec(game=games[1], rounds=1, seed=seed))
    views = {
        f"A page of a list of {length} runs": {"keys": []},
        f"The same, with {MOST_CHOSEN} of them on one plot": {"keys": keys},
    }
    for name, view in views.items():
        yield Row(name, 1e3 * seconds(partial(ask, client, "runs", view)), "ms")


def measure() -> Iterator[Row]:
    yield _writing_csv()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), workers=1, log_level="warning")
        server = create_app(settings).server
        client = server.test_client()
        try:
            client.get("/")
            yield from _exports(client)
            yield from _full_list(client, settings.max_listed_runs)
        finally:
            with server.app_context():
                service().stop()
