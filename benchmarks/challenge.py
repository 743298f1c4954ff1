"""What the server spends on a move of the Challenge page, when a hundred students take turns."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from app import create_app
from components.server.context import service
from engine.jobs.settings import Settings

from .harness import Row

STUDENTS, ROUNDS = 100, 30


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        server = create_app(Settings(data_dir=Path(folder), workers=1)).server
        client, rng = server.test_client(), np.random.default_rng(0)
        for game, dimension in (("g2", 1), ("g3", 2)):
            tickets = {f"{student:032x}": "" for student in range(STUDENTS)}
            costs = np.zeros((ROUNDS, STUDENTS))
            for t in range(ROUNDS):
                for student, (name, ticket) in enumerate(tickets.items()):
                    turn = {"link": f"game={game}", "name": name, "ticket": ticket}
                    moves = rng.random((1, dimension)).tolist()
                    start = time.thread_time()
                    answer = client.post("/api/challenge", json=turn | {"moves": moves})
                    costs[t, student] = time.thread_time() - start
                    tickets[name] = answer.get_json()["ticket"]
            yield Row(f"Challenge on {game}: a move", float(np.median(costs[:-1])), at_most=0.01)
            yield Row(f"Challenge on {game}: the last move", float(np.median(costs[-1])))
        with server.app_context():
            service().stop()
