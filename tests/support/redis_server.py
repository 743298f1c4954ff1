"""A real Redis on a free loopback port, which forgets everything when it restarts."""

import socket

from tests.support.processes import Program, free_port
from tests.support.programs import find


class RedisServer(Program):
    def __init__(self, folder, *extra):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", folder]
        super().__init__([find("redis"), *options, *extra], folder / "redis.log")

    def start(self):
        super().start()
        self.wait_for(self._listening)

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
