import numpy as np

from engine.self_play import rows


def test_rows_in_use_outlast_older_and_newer_ones(monkeypatch):
    monkeypatch.setattr(rows, "MOST_BYTES", 1)
    own, other = np.ones((3, 1)), np.arange(3.0 * rows.FEWEST_ROWS)[:, None]
    cache = rows.RowCache(lambda own, other: other @ own.T, own, other, spare=0)
    kept = np.arange(rows.FEWEST_ROWS - 1)
    for node in range(len(other)):
        cache.fetch(np.array([node]), kept[:node])
        assert cache.rows[cache.slots[node], 0] == node
    assert np.array_equal(cache.rows[cache.slots[kept], 2], kept)
    assert np.count_nonzero(cache.slots >= 0) == rows.FEWEST_ROWS


def test_the_chance_of_a_miss_counts_first_plays_and_nodes_that_do_not_fit(monkeypatch):
    monkeypatch.setattr(rows, "MOST_BYTES", 1)
    assert rows.miss_chance(np.zeros(2000), 10) == 1
    assert rows.miss_chance(np.array([0, 499.0, 500]), 10) == 3 / 1000
    assert 0.5 < rows.miss_chance(np.full(2 * rows.FEWEST_ROWS, 1000.0), 10) < 0.502


def test_the_lanes_past_the_last_node_hold_numbers():
    own, other = np.ones((17, 1)), np.ones((5, 1))
    cache = rows.RowCache(lambda own, other: other @ own.T, own, other, spare=40)
    mirrored = rows.RowCache(None, other, own, spare=40)
    cache.rows[:] = mirrored.rows[:] = np.nan
    cache.fetch(np.arange(5))
    mirrored.mirror(cache)
    cache.hold(np.ones((33, 1)), other)
    assert np.isfinite(cache.rows[:5, :48]).all()
    assert np.isfinite(mirrored.rows[:17, :16]).all()
