"""Flask-Caching, shared by all web processes, for what can be rebuilt."""

import hmac
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from cachelib.serializers import BaseSerializer
from flask import Flask
from flask_caching import Cache
from flask_caching.backends.filesystemcache import FileSystemCache

from engine.jobs.settings import MEGABYTE, Settings
from engine.runs.release import fingerprint, release

COMPONENTS = Path(__file__).parents[1]
LIFETIME_SECONDS = 600
REDIS_SECONDS = 0.5
MOST_BYTES = 100 * MEGABYTE
SWEEP_EVERY = 500
BLOCK_BYTES = 4096


class SignedSerializer(BaseSerializer):
    """Unpickling runs code, so only what this server wrote is read. The rest is a miss."""

    def __init__(self, secret: str) -> None:
        self._key = f"cache:{secret}".encode()

    def dumps(self, value: Any, protocol: int = 5) -> bytes:
        body = super().dumps(value, protocol) or b""
        return hmac.digest(self._key, body, "sha256") + body

    def loads(self, bvalue: bytes | None) -> Any:
        signature, body = (bvalue or b"")[:32], (bvalue or b"")[32:]
        genuine = hmac.compare_digest(signature, hmac.digest(self._key, body, "sha256"))
        return super().loads(body) if genuine else None

    def dump(self, value: Any, f: IO[bytes], protocol: int = 5) -> None:
        f.write(self.dumps(value, protocol))

    def load(self, f: IO[bytes]) -> Any:
        return self.loads(f.read())


class SweptFileCache(FileSystemCache):
    """Bounded by an occasional sweep. Once at its own threshold it opens every file each write."""

    _writes = count()

    def __init__(self, cache_dir: str, **options: Any) -> None:
        super().__init__(cache_dir, **options)
        self._folder = Path(cache_dir)

    def set(self, *arguments: Any, **options: Any) -> Any:
        # The folder may be deleted at any time, and on a full disk cannot be made again.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
        if next(self._writes) % SWEEP_EVERY == 0:
            threading.Thread(target=sweep, args=(self._folder, MOST_BYTES), daemon=True).start()
        return super().set(*arguments, **options)


def sweep(folder: Path, most_bytes: int) -> None:
    """Delete the oldest files past a total size, while other processes write and sweep."""
    files = []
    for path in folder.glob("*"):
        with suppress(OSError):
            facts = path.stat()
            files.append((facts.st_mtime, max(facts.st_size, BLOCK_BYTES), path))
    for _, size, path in sorted(files, reverse=True):
        most_bytes -= size
        if most_bytes < 0:
            with suppress(OSError):
                path.unlink()


def open_cache(server: Flask, settings: Settings, secret: str) -> Cache:
    # What is cached was computed by the engine, and painted by the components.
    code = release() + fingerprint(COMPONENTS, ["plotly", "pillow"])
    config: dict[str, object] = {
        "CACHE_DEFAULT_TIMEOUT": LIFETIME_SECONDS,
        # Another release's entries fail the signature, so they are never served.
        "CACHE_SERIALIZER": SignedSerializer(secret + code),
    }
    if settings.broker_url is None:
        config |= {
            "CACHE_TYPE": f"{__name__}.SweptFileCache",
            "CACHE_DIR": str(settings.data_dir / "cache"),
            "CACHE_THRESHOLD": 0,
        }
    else:
        timeouts = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], REDIS_SECONDS)
        config |= {
            "CACHE_TYPE": f"{__package__}.redis_cache.ForgivingRedisCache",
            "CACHE_REDIS_URL": settings.broker_url,
            # Without a prefix, `clear` would empty the broker's database too.
            "CACHE_KEY_PREFIX": "regretlab:cache:",
            "CACHE_OPTIONS": timeouts,
        }
    return Cache(server, config=config)
