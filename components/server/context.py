"""What any request or callback can reach."""

from dataclasses import dataclass

from flask import current_app
from flask_caching import Cache

from engine.jobs.service import Service
from engine.jobs.settings import Settings

from .visitors import Visitors

EXTENSION = "regretlab"


@dataclass(frozen=True, slots=True)
class Context:
    """Kept on the Flask app, not in a global, so that several apps can live in one process."""

    service: Service
    cache: Cache
    visitors: Visitors


def service() -> Service:
    return _context().service


def cache() -> Cache:
    """Return the cache. It may forget anything at any time, so keep only what can be rebuilt."""
    return _context().cache


def settings() -> Settings:
    return service().settings


def visitor() -> str:
    """Return who is asking. A browser that sends no cookie is a guest, and has no list."""
    return _context().visitors.current()


def _context() -> Context:
    return current_app.extensions[EXTENSION]
