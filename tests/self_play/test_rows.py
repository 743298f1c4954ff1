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
