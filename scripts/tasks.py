"""What `make` does, for any system: `python scripts/tasks.py TASK [ARG]...`.

It needs only the standard library, and keeps everything that it installs in .venv.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"
LOCK = ROOT / "requirements.lock"
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
CORES = min(os.cpu_count() or 1, 4)  # that tests use
BROWSERS = ("chromium", "chromium-shell", "firefox", "webkit")

# How each package manager installs, and its names for what we need where they are not ours.
DEBIAN = {
    "redis": "redis-server",
    "ip": "iproute2",
    "chromium-shell": "chromium-headless-shell",
    "firefox": "firefox-esr",
    "webkit": "webkit2gtk-driver",
    "xvfb-run": "xvfb xauth",
}
MANAGERS = {
    "apt-get": (["install", "-y", "--no-install-recommends"], DEBIAN),
    "dnf": (["install", "-y"], {}),
    "apk": (["add"], {}),
    "pacman": (["-S", "--noconfirm"], {"redis": "valkey"}),
    "zypper": (["install", "-y"], {}),
}


def succeeds(*command: object, quiet: bool = False) -> bool:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=ROOT, capture_output=quiet).returncode == 0


def run(*command: object) -> None:
    if not succeeds(*command):
        sys.exit(f"This failed: {' '.join(map(str, command))}")


@cache
def update_apt() -> None:
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    succeeds("apt-get", "update", "-qq")


def install_from_system(package: str) -> bool:
    """Try the system's package manager, if this is root. Nothing ever asks for a password."""
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None or os.name == "nt" or os.geteuid() != 0:
        return False
    print(f"Installing {package} with {manager}.", flush=True)
    arguments, names = MANAGERS[manager]
    if manager == "apt-get":
        update_apt()
    return succeeds(manager, *arguments, *names.get(package, package).split())


class Stamp:
    """Remembers that a step was done, for as long as the files that it read stay the same."""

    def __init__(self, name: str, sources: Iterable[Path]) -> None:
        self._path = VENV / f"{name}.stamp"
        contents = [bytes(path) + path.read_bytes() for path in sorted(sources)]
        self._digest = hashlib.sha256(b"".join(contents)).hexdigest()

    @property
    def fresh(self) -> bool:
        return self._path.exists() and self._path.read_text() == self._digest

    def mark(self) -> None:
        self._path.write_text(self._digest)


def create_environment() -> None:
    if (VENV / "created").exists() and shutil.which("python", path=BIN):
        return
    # Debian and Ubuntu ship Python without the part that puts pip into an environment.
    if not succeeds(sys.executable, "-c", "import ensurepip", quiet=True):
        package = f"python3.{sys.version_info.minor}-venv"
        if not install_from_system(package):
            sys.exit(f"This Python cannot create environments. Run: sudo apt install {package}")
    run(sys.executable, "-m", "venv", "--clear", VENV)
    (VENV / "created").touch()


def install(tools: bool) -> None:
    create_environment()
    sources = [ROOT / "pyproject.toml", ROOT / "requirements.txt", LOCK]
    stamps = [Stamp("app", sources), *([Stamp("tools", sources)] if tools else [])]
    if all(stamp.fresh for stamp in stamps):
        return
    print("Installing into .venv. This takes a minute or two, once.", flush=True)
    project = ".[test]" if tools else "."
    run(*PIP_INSTALL, "--constraint", LOCK.name, "--editable", project)
    for stamp in stamps:
        stamp.mark()


def compile_kernels() -> None:
    """Compile ahead, so that the first visitor does not wait for it."""
    stamp = Stamp("kernels", [LOCK, *(ROOT / "engine").rglob("*.py")])
    if stamp.fresh:
        return
    print("Compiling the kernels, once.", flush=True)
    run(PYTHON, "-c", "from engine.runs.slices import warm_up; warm_up(everything=True)")
    stamp.mark()


def obtain_programs() -> None:
    """Get what the tests drive. If that fails, the tests say which did not run, and why."""

    def missing(program: str) -> bool:
        return not succeeds(PYTHON, "-m", "tests.support.programs", program, quiet=True)

    for program in ("redis", "git", "ip", "openssl", *BROWSERS, "xvfb-run"):
        if missing(program):
            install_from_system(program)
    # Ubuntu's package is only a pointer to a snap, so even root may need the download.
    if missing("chromium"):
        libraries = ["--with-deps"] if os.name != "nt" and os.geteuid() == 0 else []
        succeeds(PYTHON, "-m", "playwright", "install", *libraries, "chromium")


def prepare() -> None:
    """Programs are fetched while the kernels compile, since each keeps only one core busy."""
    install(tools=True)
    with ThreadPoolExecutor() as pool:
        programs = pool.submit(obtain_programs)
        compile_kernels()
        programs.result()


def become(*command: object) -> None:
    """Hand this process over, so that signals and the exit code are the command's own."""
    words = [str(word) for word in command]
    os.chdir(ROOT)
    if os.name == "nt":
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)


def serve(arguments: list[str]) -> None:
    install(tools=False)
    compile_kernels()
    become(BIN / "regretlab", "serve", *arguments)


def pytest_command(processes: int) -> list[object]:
    # A file's tests share servers and environments, so each file stays in one process. Left to
    # itself, xdist starts with the files that have the most tests, which are the quickest ones.
    parallel = [f"--numprocesses={processes}", "--dist=loadfile", "--no-loadscope-reorder"]
    return [PYTHON, "-m", "pytest", *parallel]


def test(arguments: list[str]) -> None:
    prepare()
    # Tests often wait for a page's clock or a deadline, which leaves room for one more process.
    become(*pytest_command(CORES + 1), *arguments)


def quick(arguments: list[str]) -> None:
    install(tools=True)
    compile_kernels()
    slowest = ["--durations=5", "--durations-min=3"]
    become(*pytest_command(CORES), "--quick", *slowest, *arguments)


def install_script_tools() -> None:
    stamp = Stamp("scripts", [ROOT / "package-lock.json"])
    if stamp.fresh and (ROOT / "node_modules").exists():
        return
    if not shutil.which("npm") and not install_from_system("npm"):
        sys.exit("Checking the page's scripts needs npm. Install Node.js, which brings it.")
    run(shutil.which("npm"), "ci", "--no-audit", "--no-fund", "--loglevel=error")
    stamp.mark()


def check_scripts() -> list[bool]:
    """The tools run on the Node.js that Playwright carries, since a system's may be too old."""
    install_script_tools()
    node = next(VENV.glob("**/site-packages/playwright/driver/node*"))
    scripts = ("assets/js", "tests/scripts", "scripts/plotly/build.js", "eslint.config.js")
    checks = [
        ("prettier/bin/prettier.cjs", "--check", *scripts),
        ("eslint/bin/eslint.js", *scripts, "assets/css"),
        ("typescript/bin/tsc",),
    ]
    return [succeeds(node, ROOT / "node_modules" / tool, *options) for tool, *options in checks]


def lint(arguments: list[str]) -> None:
    install(tools=True)
    checks = [("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",)]
    passed = [succeeds(BIN / tool, *options) for tool, *options in checks] + check_scripts()
    sys.exit(0 if all(passed) else 1)


def benchmark(arguments: list[str]) -> None:
    prepare()
    become(PYTHON, "-m", "benchmarks", *arguments)


def lock(arguments: list[str]) -> None:
    """Pin every library, for all systems at once. Pins that still fit stay, unless --upgrade."""
    create_environment()
    run(*PIP_INSTALL, "uv")
    scope = ["--all-extras", "--universal", "--python-version=3.11", "--fork-strategy=fewest"]
    form = ["--quiet", "--no-annotate", "--custom-compile-command=make lock", "-o", LOCK.name]
    become(BIN / "uv", "pip", "compile", "pyproject.toml", *scope, *form, *arguments)


TASKS = {
    "run": serve,
    "test": test,
    "quick": quick,
    "lint": lint,
    "benchmark": benchmark,
    "lock": lock,
}

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Regret Lab needs Python 3.11 or later. Name one: make run PYTHON=python3.12")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(f"Usage: python scripts/tasks.py {'|'.join(TASKS)} [ARG]...")
    TASKS[sys.argv[1]](sys.argv[2:])
