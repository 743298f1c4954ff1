"""The cache on Redis. It is imported only when a broker is set."""

import logging
import time
from collections.abc import Callable
from typing import Any

from flask_caching.backends.rediscache import RedisCache
from redis import RedisError

REST_SECONDS = 2.0

log = logging.getLogger("regretlab.cache")


class ForgivingRedisCache(RedisCache):
    """While Redis is away every read is a miss, so pages carry on from the store."""

    _resting_until = 0.0

    def _attempt(self, command: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        # Without the rest, every request would wait out a timeout of its own.
        if time.monotonic() < self._resting_until:
            return None
        try:
            return command(*arguments, **options)
        except RedisError as error:
            log.warning("The cache is out of reach: %s", error)
            self._resting_until = time.monotonic() + REST_SECONDS
            return None

    def get(self, key: str) -> Any:
        return self._attempt(super().get, key)

    def set(self, key: str, value: Any, timeout: Any = None) -> Any:
        return self._attempt(super().set, key, value, timeout)

    def delete(self, key: str) -> bool:
        return bool(self._attempt(super().delete, key))
