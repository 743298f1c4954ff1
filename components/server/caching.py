"""Flask-Caching, for what can be rebuilt from the store."""

from flask import Flask
from flask_caching import Cache

from engine.jobs.settings import Settings
from engine.runs.release import release

# About 20 kB each, in each web process. The Redis backend is bounded by the lifetime alone.
ENTRIES = 1500
LIFETIME_SECONDS = 600
REDIS_SECONDS = 0.5


def open_cache(server: Flask, settings: Settings) -> Cache:
    config: dict[str, object] = {"CACHE_DEFAULT_TIMEOUT": LIFETIME_SECONDS}
    if settings.broker_url is None:
        config |= {"CACHE_TYPE": "SimpleCache", "CACHE_THRESHOLD": ENTRIES}
    else:
        config |= {
            "CACHE_TYPE": f"{__package__}.redis_cache.ForgivingRedisCache",
            "CACHE_REDIS_URL": settings.broker_url,
            # Without a prefix, `clear` would empty the broker's database too.
            "CACHE_KEY_PREFIX": f"regretlab:cache:{release()}:",
            "CACHE_OPTIONS": dict.fromkeys(
                ["socket_timeout", "socket_connect_timeout"], REDIS_SECONDS
            ),
        }
    return Cache(server, config=config)
