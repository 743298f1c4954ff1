"""Small kernels in a copy of the engine's cache, edited between processes as an upgrade does."""

import os
import shutil
import subprocess
import sys

import pytest

from engine.runs.release import ENGINE

FILES = {
    "numbers.py": "def twice(x):\n    return 2 * x\n\nUNUSED = 1\nSCALE = twice(5)\n",
    "helpers.py": """
from typing import NamedTuple
from .kernels import njit
from .numbers import SCALE

class Pair(NamedTuple):
    first: int
    second: int

@njit
def scaled(x):
    return SCALE * x
""",
    "kernel.py": """
from .helpers import Pair, scaled
from .kernels import njit

def kernel(pair: Pair):
    return later(pair.first)

@njit
def later(x):
    return scaled(x) + 1
""",
}
PROGRAM = """
import pathlib, sys, time
from engine import kernel, kernels
if sys.argv[1:]:
    time.sleep(0.05)  # a file's time lags the clock by a tick
    pathlib.Path("engine/numbers.py").write_text(sys.argv[1])
compiled = kernels.njit(cache=True)(kernel.kernel)
print(compiled(kernel.Pair(first=3, second=4)), "loaded" if compiled.stats.cache_hits else "built")
"""


class Install:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder.parent / "cache"
        shutil.copytree(ENGINE / "kernels", folder / "engine" / "kernels")
        shutil.copy(ENGINE / "__init__.py", folder / "engine")
        for name, text in FILES.items():
            (folder / "engine" / name).write_text(text)

    def edit(self, name, old, new):
        (self.folder / "engine" / name).write_text(FILES[name].replace(old, new))

    def run(self, *arguments):
        variables = os.environ | {"NUMBA_CACHE_DIR": str(self.cache)}
        command = [sys.executable, "-B", "-c", PROGRAM, *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=variables, text=True).strip()


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    first = Install(tmp_path_factory.mktemp("first") / "install")
    assert first.run() == "31 built"
    return first.cache


@pytest.fixture
def install(tmp_path, warm):
    shutil.copytree(warm, tmp_path / "cache")
    return Install(tmp_path / "install")


def test_another_install_with_an_edit_that_no_kernel_reads_compiles_nothing(install):
    install.edit("numbers.py", "UNUSED = 1", "UNUSED = 2\nMORE = 3")
    assert install.run() == "31 loaded"


@pytest.mark.parametrize(
    ("name", "old", "new", "answer"),
    [
        ("helpers.py", "SCALE * x", "SCALE + x", 14),
        ("numbers.py", "2 * x", "4 * x", 61),
        ("helpers.py", "first: int\n    second: int", "second: int\n    first: int", 31),
    ],
    ids=["a function", "what computes a constant", "a named tuple's layout"],
)
def test_a_change_in_another_file_is_compiled(install, name, old, new, answer):
    install.edit(name, old, new)
    assert install.run() == f"{answer} built"


@pytest.mark.slow
def test_an_edit_after_a_kernel_was_loaded_is_compiled(install):
    assert install.run() == "31 loaded"
    install.edit("numbers.py", "2 * x", "3 * x")
    assert install.run() == "46 built"


def test_a_kernel_is_found_though_the_note_of_its_name_is_cut_short(install):
    assert install.run() == "31 loaded"
    notes = list(install.cache.glob("regretlab/names/*"))
    assert notes
    for note in notes:
        note.write_bytes(note.read_bytes()[:40])
    assert install.run() == "31 loaded"


@pytest.mark.slow
def test_a_loaded_kernel_may_allocate_and_hash(install):
    install.edit("helpers.py", "SCALE * x", 'len([x, x]) * (hash("a" * x) != 0)')
    assert [install.run(), install.run()] == ["3 built", "3 loaded"]


@pytest.mark.slow
def test_an_upgrade_under_a_running_process_leaves_no_old_code_behind(install):
    assert install.run("SCALE = 100") == "31 built"
    assert install.run() == "301 built"


@pytest.mark.slow
def test_kernels_unused_for_a_month_are_deleted(install):
    [old] = (index.parent for index in install.cache.glob("regretlab/*/*.nbi"))
    os.utime(old, (0, 0))
    install.edit("numbers.py", "twice(5)", "1")
    assert install.run() == "4 built"
    assert not old.exists()


@pytest.mark.slow
def test_kernels_run_where_nothing_can_be_written(install):
    install.cache = install.folder / "engine" / "numbers.py" / "not a folder"
    assert install.run() == "31 built"
