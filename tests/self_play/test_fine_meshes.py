from engine.games.catalogue import find_game
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec
from engine.self_play import tables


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
