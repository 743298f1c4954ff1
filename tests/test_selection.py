"""The choice and order of tests, on a small suite of its own."""

import re
import subprocess
import sys

import pytest

from tests.support.processes import clean_environment
from tests.support.server import ROOT

FILES = {
    "test_a.py": """
import pytest
@pytest.mark.parametrize("case", [1, 2, 3])
def test_cases(case): ...
""",
    "test_b.py": """
import pytest
def test_plain(): ...
def test_page(browser): ...
@pytest.mark.slow
def test_long(): ...
""",
}


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("--quick", "cases[1] plain"),
        ("--quick -k 3", "cases[3]"),
        ("-m browser", "page"),
        ("", "plain page long cases[1] cases[2] cases[3]"),
    ],
)
def test_quick_takes_first_cases_and_long_files_go_first(tmp_path, options, chosen):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    listing = ["-p", "tests.support.selection", "--collect-only", "-q", *options.split()]
    environment = clean_environment(PYTHONPATH=ROOT, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    output = subprocess.check_output(
        [sys.executable, "-m", "pytest", *listing], cwd=tmp_path, env=environment, text=True
    )
    assert re.findall(r"^test_\w.py::test_(\S+)$", output, re.M) == chosen.split()
