"""What the server spends on a move of the Challenge page, when a hundred students take turns."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from app import create_app
from components.server.context import service
from engine.jobs.settings import Settings
from tests.support.questions import ask

from .harness import Row

STUDENTS, ROUNDS = 100, 30


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        server = create_app(Settings(data_dir=Path(folder), workers=1)).server
        client, rng = server.test_client(), np.random.default_rng(0)
        for game, dimension in (("g2", 1), ("g3", 2)):
            costs = np.zeros((ROUNDS, STUDENTS))
            codes = [""] * STUDENTS
            for t in range(ROUNDS):
                for student, code in enumerate(codes):
                    turn = {"link": f"game={game}", "tab": str(student), "code": code}
                    moves = [(t + 1, rng.random(dimension).tolist())]
                    start = time.thread_time()
                    reply = ask(client, "turn", turn | {"moves": moves})
                    costs[t, student] = time.thread_time() - start
                    codes[student] = reply["answer"]["code"]
            yield Row(f"Challenge on {game}: a move", float(np.median(costs[:-1])), at_most=0.01)
            yield Row(f"Challenge on {game}: the last move", float(np.median(costs[-1])))
        with server.app_context():
            service().stop()
