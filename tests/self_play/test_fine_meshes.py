from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.games.catalogue import find_game
from engine.learners.dual_averaging import ENTROPY
from engine.notebook import game_from_formula, load
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec
from engine.self_play import tables
from engine.self_play.options import Options
from engine.self_play.run import SelfPlay


def test_a_slice_on_the_finest_mesh_computes_few_rows(monkeypatch):
    spec = PlaySpec(game=find_game("g2"), rounds=10**6, mesh=50_000)
    # From here on, frames are thousands of rounds apart.
    checkpoint = advance(spec, None, 0).checkpoint
    checkpoint["t"][...] = 100_000
    entries, compute = [], tables.scaled_rewards

    def counted(side, own, other):
        entries.append(len(own) * len(other))
        return compute(side, own, other)

    monkeypatch.setattr(tables, "scaled_rewards", counted)
    assert advance(spec, checkpoint, 0).checkpoint["t"] > 100_000
    tables.forget_tables()
    # An entry of G2 takes a few nanoseconds.
    assert 0 < sum(entries) < 4e7


def test_a_leg_has_a_round_even_if_every_round_needs_a_costly_row():
    game = game_from_formula("+".join(f"sin({k}x*y + {k})" for k in range(1, 30)), (0, 1))
    loop = SelfPlay(game, (ENTROPY, ENTROPY), Options(mesh=100_000))
    loop.x.counts[:2000] = loop.y.counts[:2000] = 1
    assert loop._loops.longest() == 1


@pytest.mark.parametrize("mesh", [None, 100])
def test_other_threads_neither_share_nor_evict_a_table(mesh):
    """A leg waits for rows to arrive in the table that it began with."""
    game = load("g2")
    mine = tables.tables_for(game, mesh)
    with ThreadPoolExecutor(1) as other:
        for name in ("g2", "g1", "g3", "needle", "sion-wolfe"):
            assert other.submit(tables.tables_for, load(name), mesh).result() is not mine
    assert tables.tables_for(game, mesh) is mine
