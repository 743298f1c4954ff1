"""What the coordinator and the Celery workers agree on. Imported only when a broker is set.

Celery carries each task to a worker. Redis would redeliver a lost task only after an hour, so
each has a lease: a key that the coordinator creates and the worker keeps alive. A task whose
lease is gone is sent again by the coordinator, and ignored by any worker that still finds it.
"""

import ssl
from typing import Any

from celery import Celery
from redis import Redis

from ..runs.release import release

TASK = "regretlab.slice"
LEASE_SECONDS = 5
SOCKET_SECONDS = 5
SENT, STARTED = b"sent", b"started"

# The release is in the names, so a run is never continued by a worker with other code.
QUEUE = f"regretlab:{release()}:slices"
SLOTS = f"regretlab:{release()}:slots"  # computing processes, scored by when they last spoke


def lease_key(ticket: str) -> str:
    return f"regretlab:lease:{ticket}"


def open_redis(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=SOCKET_SECONDS, socket_connect_timeout=SOCKET_SECONDS)


class OwnCelery(Celery):
    """Celery prefers CELERY_BROKER_URL to any setting, and that may be another program's."""

    backend_cls = "disabled"

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(self.conf.regretlab_url, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(self.conf.regretlab_url, **options)


def open_celery(url: str) -> Celery:
    app = OwnCelery("regretlab", loader="app", set_as_current=False)
    app.conf.update(
        regretlab_url=url,
        # Celery would accept any certificate. Options in the address replace this one.
        broker_use_ssl=url.lower().startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        task_default_queue=QUEUE,
        task_serializer="json",
        accept_content=["json"],
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
            # A sender gives up at once: the coordinator will hand the slice out again.
            "max_retries": 0,
        },
    )
    return app
