"""What a process of a Celery worker's pool imports. Where it is spawned, it inherits nothing."""

from functools import cache
from typing import Any

from celery import current_app, shared_task
from celery.signals import worker_process_init

from . import broker
from .celery_slot import CelerySlot
from .logs import configure_logs
from .tasks import Task


@cache
def _own_slot() -> CelerySlot:
    return CelerySlot(current_app.conf.regretlab_url)


@worker_process_init.connect
def _start_computing(**_: object) -> None:
    configure_logs(current_app.conf.regretlab_log_level)
    _own_slot()


@shared_task(name=broker.TASK)
def compute_slice(ticket: str, replies: str, task: dict[str, Any]) -> None:
    _own_slot().work(ticket, replies, Task(**task))
