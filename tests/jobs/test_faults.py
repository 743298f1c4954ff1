"""Real servers, workers and Redis, killed at random moments of real runs."""

import json
import random
import signal
import time
from contextlib import suppress
from functools import cache
from urllib.request import Request

import psutil
import pytest

from tests.support.jobs import ENDLESS, ended, play, stored, undisturbed
from tests.support.processes import is_running, wait_until
from tests.support.questions import ADDRESS, call, reply_in
from tests.support.server import GUNICORN, Server, celery_worker, open_url

pytestmark = pytest.mark.slow


def long_run(seed):
    return play(seed, rounds=2_000_000, game=("g2", "g3")[seed % 2])


@cache
def expected(seed):
    return undisturbed(long_run(seed))


def computing(program):
    found = []
    for process in program.family():
        with suppress(psutil.Error):
            if "engine.jobs.worker" in process.cmdline():
                found.append(process)
    return found


def kill_worker(program):
    wait_until(lambda: computing(program))[0].kill()


def kill_parent_of_worker(program):
    worker = wait_until(lambda: computing(program))[0]
    worker.parent().kill()
    wait_until(lambda: not is_running(worker))


def restart(program):
    program.kill()
    program.start()


def survive(service, faults):
    """Inflict each fault while runs are moving, in a seeded order, then compare the results."""
    chance = random.Random(6)
    keys = []

    def progress():
        """Keep two runs under way, so that every fault meets one however fast the machine is."""
        statuses = [service.status(key) for key in keys]
        assert not any(status.error for status in statuses)
        for _ in range(2 - sum(status.state != "finished" for status in statuses)):
            keys.append(service.submit(long_run(len(keys)), "a"))
        return sum(status.progress for status in statuses)

    for fault in chance.sample(faults, len(faults)):
        before = progress()
        wait_until(lambda before=before: progress() > before)
        time.sleep(chance.uniform(0, 0.25))
        fault()
    for seed, key in enumerate(keys):
        assert ended(service, key).state == "finished"
        assert stored(service, key) == expected(seed)
    assert service.database.row("PRAGMA integrity_check")[0] == "ok"
    return keys


def test_local_runs_survive_the_death_of_every_part(service):
    with Server(service.settings.data_dir, web_workers=2) as server:
        faults = [kill_worker, kill_worker, kill_parent_of_worker, restart]
        survive(service, [lambda fault=fault: fault(server) for fault in faults])
        wait_until(server.healthy)


def test_celery_runs_survive_the_death_of_every_part(service, redis_server, tmp_path):
    nowhere = tmp_path / "no shared disk"
    with (
        celery_worker(redis_server, tmp_path, data_dir=nowhere) as far,
        Server(service.settings.data_dir, broker_url=redis_server.url) as server,
    ):
        faults = [
            lambda: kill_worker(far),
            lambda: kill_parent_of_worker(far),
            lambda: restart(far),
            lambda: restart(redis_server),
            lambda: server.family()[1].kill(),
            lambda: restart(server),
        ]
        keys = survive(service, faults)
        assert computing(server) == []
        assert not nowhere.exists()
        redis_server.kill()
        wait_until(server.healthy)
        wish = call("frames", {"key": keys[0], "viewer": "me", "view": "overview", "first": 3})
        headers = {"Content-Type": "application/json"}
        with open_url(Request(server.url + ADDRESS, json.dumps(wish).encode(), headers)) as reply:
            assert reply_in(reply.read())["answer"]["frames"]
        family = far.family()
        far.process.terminate()
        wait_until(lambda: not any(map(is_running, family)))


@pytest.mark.parametrize("options", [[], ["--preload"]])
def test_four_web_workers_run_each_job_once(service, options):
    with Server(service.settings.data_dir, [*GUNICORN, "-w", "4", *options]) as server:
        wait_until(lambda: len(server.process.children()) == 4)
        keys = [service.submit(play(seed), "a") for seed in range(8)]
        assert {ended(service, key).state for key in keys} == {"finished"}
        [worker] = computing(server)
        assert worker.parent().ppid() == server.process.pid
    assert [server.output().count(f"Run {key} finished") for key in keys] == [1] * 8
    assert stored(service, keys[0]) == undisturbed(play(0))
    assert "Traceback" not in server.output()


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_mid_run_leaves_no_process_behind(service, sent):
    with Server(service.settings.data_dir) as server:
        key = service.submit(play(rounds=ENDLESS), "a")
        wait_until(lambda: service.status(key).frames)
        family = server.family()
        server.process.send_signal(sent)
        assert server.process.wait(60) == (-sent if sent == signal.SIGKILL else 0)
        wait_until(lambda: not any(map(is_running, family)))
    assert service.status(key).state == "running"
    assert "Traceback" not in server.output()
