"""What any request or callback can reach."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from flask import current_app
from flask_caching import Cache

from engine.jobs.service import Service
from engine.jobs.settings import Settings

from .visitors import Visitors

EXTENSION = "regretlab"
# A lock for each value that is being built, which goes when no thread holds or awaits it.
_building: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_finding_lock = threading.Lock()

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Context:
    """Kept on the Flask app, not in a global, so that several apps can live in one process."""

    service: Service
    cache: Cache
    visitors: Visitors
    secret: str


def service() -> Service:
    return _context().service


def cache() -> Cache:
    """Return the cache. It may forget anything at any time, so keep only what can be rebuilt."""
    return _context().cache


def cached(name: str, build: Callable[[], Value]) -> Value:
    """Return a cached value. When many miss it together, one thread builds and the rest wait."""
    if (value := cache().get(name)) is None:
        with _finding_lock:
            lock = _building.setdefault(name, threading.Semaphore())
        with lock:
            if (value := cache().get(name)) is None and (value := build()) is not None:
                cache().set(name, value)
    return value


def settings() -> Settings:
    return service().settings


def signing_key() -> str:
    return _context().secret


def visitor() -> str:
    """Return who is asking. A browser that sends no cookie is a guest, and has no list."""
    return _context().visitors.current()


def _context() -> Context:
    return current_app.extensions[EXTENSION]
