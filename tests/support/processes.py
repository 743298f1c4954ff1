"""Starting real processes, waiting on them, and leaving none behind."""

import os
import socket
import subprocess
import time
from contextlib import suppress

import psutil

# Generous, since a first start compiles kernels. It only bounds how long a failure takes.
PATIENCE_SECONDS = 240


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=PATIENCE_SECONDS):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {condition}")
        time.sleep(0.02)
    return value


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def clean_environment(**variables):
    """Return this process's environment without its settings. Lower-case names are settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("REGRETLAB_")}
    for name, value in variables.items():
        kept[f"REGRETLAB_{name.upper()}" if name.islower() else name] = str(value)
    return kept


class Program:
    """A process and its descendants, with their output in a file. It can be started again."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(word) for word in command], log, options
        self.process = None

    def start(self):
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as output:
            self.process = psutil.Popen(
                self.command, stdout=output, stderr=subprocess.STDOUT, **self.options
            )

    def output(self):
        return self.log.read_text(errors="replace")

    def wait_for(self, condition):
        def met():
            assert self.process.poll() is None, f"{self.command} ended:\n{self.output()}"
            return condition()

        return wait_until(met)

    def family(self):
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def kill(self, family=None):
        """End every process at once, with no chance to tidy up."""
        family = family or self.family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_until(lambda: not any(map(is_running, family)))

    def stop(self):
        family = self.family()
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired, subprocess.TimeoutExpired):
            self.process.terminate()
            self.process.wait(20)
        self.kill(family)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            if self.process:
                self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
