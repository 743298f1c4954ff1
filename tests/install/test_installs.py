"""Installing as a user would: into a clean environment, away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.support.processes import PATIENCE_SECONDS, clean_environment
from tests.support.server import REGRETLAB, ROOT, Server

NOT_SOURCE = shutil.ignore_patterns(
    ".*", "__pycache__", "*.egg-info", "build", "dist", "node_modules"
)
PLAY = ["play", "g3", "--rounds", "2000", "--json"]
# File permissions bind root only once it gives up the right to ignore them.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if IS_ROOT else []


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One for both installs, since fetching the libraries is most of the work."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(ROOT, tmp_path / "source", ignore=NOT_SOURCE)


def install(environment, source, requirement):
    pip = [environment / "bin" / "python", "-m", "pip"]
    run(*pip, "uninstall", "--yes", "regretlab", cwd=environment)
    run(*pip, "install", "--no-compile", requirement, cwd=environment)
    shutil.rmtree(source)
    assert "celery" not in run(*pip, "freeze", cwd=environment)


def lend_kernels(folder):
    """Copy the checkout's kernels, which take a minute to compile, but for one that PLAY needs."""
    log = run(*REGRETLAB, *PLAY, cwd=ROOT, env=clean_environment(NUMBA_DEBUG_CACHE=1))
    used = map(Path, re.findall(r"data (?:loaded from|saved to) '(.*)'", log))
    smallest = min(used, key=lambda path: path.stat().st_size).parent
    shutil.copytree(
        smallest.parent, folder, ignore=shutil.ignore_patterns(smallest.name, "*.tmp.*")
    )


def check_the_product(browser, command, home, **variables):
    home.mkdir(exist_ok=True)
    variables |= {"PYTHONPATH": ""}
    result = json.loads(run(*command, *PLAY, cwd=home, env=clean_environment(**variables)))
    assert result["rounds"] == 2000
    assert 0 < result["gap"] < 0.2
    with (
        Server(home / "data", [*command, "serve"], cwd=home, **variables) as server,
        browser.new_context() as context,
    ):
        page, missing = context.new_page(), []
        page.on("response", lambda reply: reply.status >= 400 and missing.append(reply.url))
        page.goto(f"{server.url}/?game=g2&rounds=10")
        status = page.get_by_role("status")
        expect(status).to_contain_text("Finished", timeout=PATIENCE_SECONDS * 1000)
        assert "Inter" in status.evaluate("element => getComputedStyle(element).fontFamily")
        assert missing == []


def check_the_notebook(environment, home, caches):
    """The kernel is the installed Python. It borrows only the kernel's own libraries from here."""
    borrowed = home / "borrowed"
    borrowed.mkdir()
    # Unlike PYTHONPATH, this comes after the install, and reads none of the folder's .pth files.
    start = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
    start += "; from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
    argv = [
        *UNPRIVILEGED,
        str(environment / "bin" / "python"),
        "-c",
        start,
        "-f",
        "{connection_file}",
    ]
    (borrowed / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "Wheel"}))
    kernels = KernelSpecManager(kernel_dirs=[str(home)])
    manager = AsyncKernelManager(kernel_name="borrowed", kernel_spec_manager=kernels)
    notebook = nbformat.read(ROOT / "examples" / "study.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(regretlab.__file__)"))
    client = NotebookClient(notebook, manager, startup_timeout=PATIENCE_SECONDS)
    variables = clean_environment(**caches, PYTHONPATH="")
    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(client.execute, cwd=str(home), env=variables, cleanup_kc=True).result()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [kind for output in outputs for kind in output.get("data", ())]
    assert shown.count("application/vnd.plotly.v1+json") == 4
    assert "The guess is pure up to a = 2.0\n" in [output.get("text") for output in outputs]
    assert outputs[-1].text.startswith(str(environment))
    assert (home / "race.html").exists()


def test_a_git_address(browser, environment, source, tmp_path):
    if shutil.which("git") is None:
        pytest.skip("git was not found. Install it with your package manager.")
    shutil.copy(ROOT / ".gitignore", source)
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The tree under test")
    install(environment, source, f"git+{source.as_uri()}")
    # This one finds the checkout's kernels in the user's cache.
    check_the_product(browser, [environment / "bin" / "regretlab"], tmp_path / "home")


# Second, so that it finds the byte code which it cannot write.
def test_a_wheel_in_a_read_only_folder(browser, environment, source, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    install(environment, source, wheel)
    run("chmod", "-R", "a-w", environment)
    try:
        command = [*UNPRIVILEGED, environment / "bin" / "regretlab"]
        home = tmp_path / "home"
        caches = {"HOME": home, "XDG_CACHE_HOME": home / "cache", "NUMBA_CACHE_DIR": ""}
        lend_kernels(home / "cache" / "regretlab" / "kernels")
        lent = set(home.rglob("*.nbi"))
        check_the_product(browser, command, home, **caches)
        check_the_notebook(environment, home, caches)
    finally:
        run("chmod", "-R", "u+w", environment)
    assert list(environment.rglob("*.nbi")) == []
    assert set(home.rglob("*.nbi")) > lent
