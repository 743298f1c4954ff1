"""Fixtures for real programs, and the rule that a test which did not run is a failure."""

import os

import pytest

from tests.support.programs import find, find_headless_chromium
from tests.support.redis_server import RedisServer

# As in a worker, so that numbers computed here can be compared with a worker's bit for bit.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Hundreds of processes start, and each would translate the same source to byte code again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Chromium otherwise calls on its maker's hosts in the background.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped") and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    if skipped := terminalreporter.stats.get("skipped"):
        terminalreporter.section("these tests did not run, so the suite fails", red=True)
        for reason in sorted({report.longrepr[2] for report in skipped}):
            terminalreporter.line(reason.removeprefix("Skipped: "), bold=True)
            for report in skipped:
                if report.longrepr[2] == reason:
                    terminalreporter.line(f"  {report.nodeid}")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import Error, sync_playwright

    advice = "Install Chromium, or run: python -m playwright install --with-deps chromium"
    with sync_playwright() as playwright:
        if (path := find_headless_chromium(playwright)) is None:
            pytest.skip(f"No browser was found. {advice}")
        try:
            chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        except Error as error:
            pytest.skip(f"{path} does not start ({error.message.splitlines()[0]}). {advice}")
        yield chromium
        chromium.close()


@pytest.fixture
def redis_server(tmp_path):
    if find("redis") is None:
        pytest.skip("redis-server was not found. Install Redis with your package manager.")
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    """Two apps on one data folder, as two web workers are."""
    from app import create_app
    from components.server.context import service
    from engine.jobs.settings import Settings

    settings = Settings(data_dir=tmp_path_factory.mktemp("data"), workers=1)
    servers = [create_app(settings).server for _ in range(2)]
    yield servers
    for server in servers:
        with server.app_context():
            service().stop()
