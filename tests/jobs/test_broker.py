"""Celery in environments that are not ours alone."""

import subprocess
import sys

import pytest
from kombu.exceptions import OperationalError

from engine.jobs.broker import open_celery
from tests.support.jobs import play, stored, undisturbed
from tests.support.processes import free_port
from tests.support.redis_server import RedisServer
from tests.support.server import celery_worker

MAIN = "from regretlab import cli; cli.main()"
SPAWNING = f"import billiard; billiard.set_start_method('spawn', force=True); {MAIN}"


@pytest.mark.parametrize("spawning", [False, True], ids=["fork", "spawn, as on macOS"])
def test_a_worker_takes_work_beside_another_programs_settings(
    open_service, redis_server, tmp_path, monkeypatch, spawning
):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", "theirs://")
    service = open_service(broker_url=redis_server.url)
    service.start()
    key = service.submit(play(), "a")
    command = [sys.executable, "-c", SPAWNING if spawning else MAIN]
    with celery_worker(redis_server, tmp_path, command) as worker:
        worker.wait_for(
            lambda: service.status(key).state == "finished" or "Error" in worker.output()
        )
        assert "Error" not in worker.output()
    assert stored(service, key) == undisturbed(play())


def connect(url):
    with open_celery(url) as app, app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)


@pytest.mark.redis
def test_a_secure_address_checks_the_certificate_and_its_name(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    with RedisServer(tmp_path, *tls, "--tls-auth-clients", "no"):
        connect(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
        with pytest.raises(OperationalError, match=r"self.signed"):
            connect(f"rediss://127.0.0.1:{port}/0")
        with pytest.raises(OperationalError, match="mismatch"):
            connect(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}")
