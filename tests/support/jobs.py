"""Runs through the job service, and the numbers that they must end on."""

import json

from engine.games.catalogue import find_game
from engine.runs.frames import pack
from engine.runs.spec import PlaySpec
from tests.support.processes import wait_until
from tests.support.runs import frames_of

ENDLESS = 10**9


def play(seed=0, rounds=100, game="g2", **options):
    return PlaySpec(game=find_game(game), rounds=rounds, seed=seed, **options)


def ended(service, key):
    wait_until(lambda: service.status(key).state in ("finished", "failed"))
    return service.status(key)


def exactly(frames):
    """Return frames as the store holds them, where a tuple is a list."""
    return [(json.loads(json.dumps(frame.numbers)), pack(frame.arrays)) for frame in frames]


def stored(service, key):
    return exactly(service.frame(key, index) for index in range(service.status(key).frames))


def undisturbed(spec):
    """Return a run's frames as computed in this process, in one piece."""
    return exactly(frames_of(spec))
