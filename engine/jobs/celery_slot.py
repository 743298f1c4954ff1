"""One process of a Celery worker's pool. It minds a computing process, as the coordinator would."""

import logging
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from kombu.utils import json
from redis import RedisError

from . import broker
from .process import CHECK_SECONDS, Slot
from .tasks import Task

BEAT_SECONDS = 0.5
REPLY_SECONDS = 60

log = logging.getLogger("regretlab.worker")


class CelerySlot:
    def __init__(self, url: str) -> None:
        self._redis: Any = broker.open_redis(url)
        self._name = secrets.token_hex(8)
        self._slot = Slot()
        self._lease: str | None = None
        self._restarting = threading.Lock()
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def _ready(self) -> bool:
        with self._restarting:
            return self._slot.ready()

    def _beat(self) -> None:
        while True:
            # Celery logs a lost connection, and makes a new one.
            with suppress(RedisError):
                if lease := self._lease:
                    self._redis.expire(lease, broker.LEASE_SECONDS)
                if self._ready():
                    self._redis.zadd(broker.SLOTS, {self._name: self._redis.time()[0]})
            time.sleep(BEAT_SECONDS)

    def work(self, ticket: str, replies: str, task: Task) -> None:
        lease = broker.lease_key(ticket)
        try:
            if not self._redis.set(lease, broker.STARTED, ex=broker.LEASE_SECONDS, xx=True):
                return
            self._lease = lease
            while not self._ready():
                time.sleep(CHECK_SECONDS)
            reply = json.dumps([ticket, asdict(self._slot.process.run(task))])
            self._redis.pipeline().rpush(replies, reply).expire(replies, REPLY_SECONDS).execute()
        except RedisError as error:
            log.warning("A slice of run %s will be computed again: %s", task.key, error)
        finally:
            self._lease = None
