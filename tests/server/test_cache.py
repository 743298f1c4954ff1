import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from components.server import caching
from components.server.caching import sweep
from components.server.context import EXTENSION, cached


@pytest.fixture
def open_cache(open_server):
    return lambda **settings: open_server(**settings).extensions[EXTENSION].cache.cache


def test_web_processes_share_a_cache_that_may_be_deleted(open_cache, tmp_path):
    one, other = open_cache(), open_cache()
    one.set("frame", {"bytes": b"\x00"})
    assert other.get("frame") == {"bytes": b"\x00"}
    shutil.rmtree(tmp_path / "data" / "cache")
    assert other.get("frame") is None
    other.set("frame", 7)
    assert one.get("frame") == 7


def test_a_value_that_many_miss_together_is_built_once(open_server):
    server, builds = open_server(), []

    def build():
        builds.append(time.sleep(0.1))
        return b"picture"

    def ask(_):
        with server.app_context():
            return cached("frame", build)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {b"picture"}
    assert len(builds) == 1


def test_an_altered_entry_is_a_miss(open_cache, tmp_path):
    cache = open_cache()
    cache.set("frame", "first")
    [path] = (tmp_path / "data" / "cache").iterdir()
    path.write_bytes(path.read_bytes().replace(b"first", b"other"))
    assert cache.get("frame") is None


def test_figures_do_not_outlive_the_code_that_painted_them(open_cache, tmp_path, monkeypatch):
    components = shutil.copytree(caching.COMPONENTS, tmp_path / "components")
    monkeypatch.setattr(caching, "COMPONENTS", components)
    open_cache().set("frame", "old")
    assert open_cache().get("frame") == "old"
    with (components / "charts" / "theme.py").open("a") as source:
        source.write("CHANGED = True")
    assert open_cache().get("frame") is None


def test_a_sweep_keeps_the_newest_files(tmp_path):
    for age in range(10):
        (tmp_path / str(age)).write_bytes(bytes(10_000))
        os.utime(tmp_path / str(age), (0, 1000 - age))
    sweep(tmp_path, 35_000)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0", "1", "2"]


def test_the_redis_cache_spares_the_broker_and_outlives_it(open_cache, redis_server):
    cache, redis = open_cache(broker_url=redis_server.url), Redis.from_url(redis_server.url)
    redis.set("queue", "kept")
    cache.set("frame", b"picture")
    assert (cache.get("frame"), redis.dbsize()) == (b"picture", 2)
    cache.clear()
    assert redis.keys() == [b"queue"]
    redis_server.kill()
    assert not cache.set("frame", b"picture")
    assert not cache.delete("frame")
    assert cache.get("frame") is None
