"""The lock file against the requirements, on each system. `make lock` mends a failure here."""

import tomllib
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.server import ROOT

SYSTEMS = {
    "Linux": ("linux", "x86_64", "posix"),
    "Windows": ("win32", "AMD64", "nt"),
    "Mac": ("darwin", "arm64", "posix"),
    "Intel Mac": ("darwin", "x86_64", "posix"),
}


def lines_of(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def applying(lines, system=None):
    facts = dict(zip(("sys_platform", "platform_machine", "os_name"), system or (), strict=False))
    wanted = [one for one in map(Requirement, lines) if one.name != "regretlab"]
    return [one for one in wanted if not one.marker or one.marker.evaluate(facts | {"extra": ""})]


def pins(system=None):
    found = applying(lines_of("requirements.lock"), system)
    return {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in found}


def unmet(wanted, pinned):
    versions = [pinned.get(canonicalize_name(one.name)) for one in wanted]
    return [
        f"{one} has the pin {version}"
        for one, version in zip(wanted, versions, strict=True)
        if version is None or version not in one.specifier
    ]


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_every_requirement_is_pinned_within_its_range(system):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    assert unmet(applying(lines_of("requirements.txt") + extras, system), pins(system)) == []


def test_the_libraries_own_requirements_are_pinned_too():
    pinned = pins()
    assert unmet(applying(line for name in pinned for line in requires(name) or []), pinned) == []


def test_the_lock_names_no_registry_or_path():
    assert [line for line in lines_of("requirements.lock") if "/" in line or "==" not in line] == []


def test_an_intel_mac_gets_a_numba_that_has_wheels_for_it():
    assert pins(SYSTEMS["Intel Mac"])["numba"].startswith("0.62.")


def test_libraries_whose_inner_parts_we_use_have_an_upper_bound():
    bounded = {
        one.name
        for one in applying(lines_of("requirements.txt"))
        if any(limit.operator == "<" for limit in one.specifier)
    }
    assert bounded >= {"numba", "cachelib", "flask-caching", "plotly", "dash"}
