"""Slices on Celery workers, anywhere that Redis can be reached from."""

import logging
import secrets
import threading
import time
from dataclasses import asdict
from typing import Any

from kombu.exceptions import KombuError
from kombu.utils import json
from redis import RedisError

from . import broker
from .tasks import Outcome, Report, Task

CHECK_SECONDS = 0.25

log = logging.getLogger("regretlab.remote")


class CeleryExecutor:
    """Sends no more tasks than there are processes, so that the coordinator sets the order."""

    def __init__(self, url: str, report: Report) -> None:
        self._report = report
        self._celery = broker.open_celery(url)
        self._redis: Any = broker.open_redis(url)
        self._replies = f"regretlab:replies:{secrets.token_hex(8)}"
        self._out: dict[str, Task] = {}
        self._started: set[str] = set()
        self._slots = 0
        self._said = ""
        self._closing = threading.Event()
        self._listener = threading.Thread(target=self._listen, name="replies", daemon=True)
        self._listener.start()

    def capacity(self) -> int:
        if not self._listener.is_alive():
            raise RuntimeError("The thread that reads the workers' replies has ended.")
        return self._slots

    def submit(self, task: Task) -> None:
        ticket = secrets.token_hex(16)
        try:
            self._redis.set(broker.lease_key(ticket), broker.SENT, ex=broker.LEASE_SECONDS)
            self._out[ticket] = task
            self._celery.send_task(broker.TASK, [ticket, self._replies, asdict(task)])
        except (RedisError, KombuError, OSError) as error:
            self._unreachable(error)
            # Once it is out, the end of its lease reports it.
            if ticket not in self._out:
                self._report(task, Outcome("lost"))

    def _listen(self) -> None:
        checked = 0.0
        while not self._closing.is_set():
            try:
                if time.monotonic() > checked + CHECK_SECONDS:
                    checked = time.monotonic()
                    self._count_slots()
                    self._check_leases()
                if reply := self._redis.blpop(self._replies, CHECK_SECONDS):
                    ticket, outcome = json.loads(reply[1])
                    self._finish(ticket, Outcome(**outcome))
            except RedisError as error:
                # What was out is lost through no fault of its own.
                self._started.clear()
                self._unreachable(error)
                self._closing.wait(CHECK_SECONDS)

    def _finish(self, ticket: str, outcome: Outcome) -> None:
        self._started.discard(ticket)
        if task := self._out.pop(ticket, None):
            self._report(task, outcome)

    def _count_slots(self) -> None:
        # The clock is Redis's, since the workers' own may differ.
        now, _ = self._redis.time()
        self._redis.zremrangebyscore(broker.SLOTS, 0, now - broker.LEASE_SECONDS)
        self._slots = self._redis.zcard(broker.SLOTS)
        if self._slots:
            self._say(logging.INFO, f"Computing processes on the broker: {self._slots}")
        else:
            advice = "Runs wait for `regretlab worker` of this same release."
            self._say(logging.WARNING, f"No worker is on the broker. {advice}")

    def _check_leases(self) -> None:
        tickets = list(self._out)
        leases = self._redis.mget(map(broker.lease_key, tickets)) if tickets else []
        for ticket, lease in zip(tickets, leases, strict=True):
            if lease == broker.STARTED:
                self._started.add(ticket)
            elif lease is None and ticket in self._started:
                self._finish(ticket, Outcome("crashed", "it stopped answering"))
            elif lease is None:
                self._finish(ticket, Outcome("lost"))

    def _unreachable(self, error: Exception) -> None:
        self._slots = 0
        self._say(logging.WARNING, f"Runs wait, since the broker is out of reach: {error}")

    def _say(self, level: int, news: str) -> None:
        if news != self._said:
            self._said = news
            log.log(level, news)

    def close(self) -> None:
        self._closing.set()
        self._listener.join()
        self._celery.close()
        self._redis.close()
