from functools import cache

import numpy as np
import pytest

from engine.games.catalogue import find_game
from engine.runs.play_frames import players
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec
from engine.self_play import rows, tables
from engine.timeline import frame_rounds
from tests.support.runs import frames_of, same_frames

pytestmark = pytest.mark.parametrize("name", ["g2", "g3", "needle", "sion-wolfe"])


def spec(name, rounds=12_000, seed=3):
    return PlaySpec(game=find_game(name), rounds=rounds, seed=seed)


def test_a_seed_decides_the_run(name):
    frames = frames_of(spec(name))
    assert [frame.numbers["round"] for frame in frames] == frame_rounds(12_000)
    assert same_frames(frames, frames_of(spec(name)))
    assert frames[-1].numbers["payoff"] != frames_of(spec(name, seed=4))[-1].numbers["payoff"]


def test_slicing_changes_nothing(name):
    assert same_frames(frames_of(spec(name, 1_300_000), 0), frames_of(spec(name, 1_300_000)))


def test_a_checkpoint_resumes_on_cold_tables_and_after_another_run(name):
    frames, checkpoint = [], None
    for turn in range(len(frame_rounds(12_000))):
        piece = advance(spec(name), checkpoint, 0)
        frames, checkpoint = frames + piece.frames, piece.checkpoint
        if turn == 50:
            tables.forget_tables()
        if turn in (62, 75):
            frames_of(spec(name, 4000, seed=9))
    assert checkpoint is None
    assert same_frames(frames, frames_of(spec(name)))


def test_a_run_is_a_prefix_of_any_longer_one(name):
    longer = frames_of(spec(name, 30_000))
    for rounds in (10_000, 10_437):
        frames = frames_of(spec(name, rounds))
        assert same_frames(frames[:-1], longer[: len(frames) - 1])
    # The last frame has a denser search, but the same play.
    frames = frames_of(spec(name, 10_000))
    for one, other in zip(
        players(frames[0], frames[-1]), players(longer[0], longer[len(frames) - 1]), strict=True
    ):
        assert np.array_equal(one.counts, other.counts)


@pytest.mark.parametrize(("updates", "rounds"), [("simultaneous", 4000), ("alternating", 1200)])
def test_a_tiny_row_cache_changes_nothing(name, updates, rounds, monkeypatch):
    chosen = spec(name, rounds).model_copy(update={"updates": updates})
    roomy = frames_of(chosen)
    monkeypatch.setattr(rows, "MOST_BYTES", 100_000)
    monkeypatch.setattr(tables, "EAGER_ENTRIES", 0)
    monkeypatch.setattr("engine.self_play.legs.tables_for", cache(tables.Tables))
    cramped = frames_of(chosen)
    for player in ("x_counts", "y_counts"):
        assert np.array_equal(roomy[-1].arrays[player], cramped[-1].arrays[player])
