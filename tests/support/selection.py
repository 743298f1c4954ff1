"""A pytest plugin: which tests `--quick` runs, and which files start first.

A new test is in the quick subset until someone marks it `slow`, so no part of the product drops
out unnoticed. A quick run ends by naming the tests that have outgrown it.
"""

import pytest

FIXTURE_MARKS = {"browser": "browser", "redis_server": "redis"}
SLOW_MARKS = ("browser", "redis", "slow")


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="Run the first case of every test that is not marked browser, redis or slow.",
    )


def is_slow(item):
    return any(map(item.get_closest_marker, SLOW_MARKS))


def quick_subset(items):
    first_cases = {}
    for item in items:
        if not is_slow(item):
            first_cases.setdefault(item.nodeid.partition("[")[0], item)
    return list(first_cases.values())


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    # The marks go on before -m reads them, and the subset is of what -m and -k leave.
    for item in items:
        for fixture in FIXTURE_MARKS.keys() & getattr(item, "fixturenames", ()):
            item.add_marker(FIXTURE_MARKS[fixture])
    yield
    if config.getoption("quick"):
        chosen = quick_subset(items)
        config.hook.pytest_deselected(items=list({*items} - {*chosen}))
        items[:] = chosen
    # A long file that started last would leave the other cores idle until it ended.
    long_files = {item.path for item in items if is_slow(item)}
    items.sort(key=lambda item: item.path not in long_files)
