"""What the catalogue claims about its games, checked by a linear programme and by quadrature."""

import numpy as np
import pytest
from scipy.optimize import linprog

from engine.games.build import build_game, known_density
from engine.games.catalogue import catalogue, find_game, groups
from engine.games.file_contents import read_game_file, write_game_file
from engine.inputs import InputError, read_number


def grid_value(table):
    rows, columns = table.shape
    return -linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.hstack([-table.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[*[(0, None)] * rows, (None, None)],
    ).fun


@pytest.mark.parametrize("name", catalogue())
def test_each_game_is_complete_and_has_its_stated_value(name):
    file = find_game(name)
    assert all((file.story, file.watch_for, file.known.equilibrium, file.gallery))
    assert read_game_file(write_game_file(file).encode()) == file
    game, known = build_game(file), file.known
    if known.value_text:
        exact = read_number(known.value_text)
        assert exact == pytest.approx(known.value, rel=1e-14)
    if known.value is None:
        assert game.low < known.lower < known.upper < game.high
        return
    xs, ys = game.domain_x.mesh(120).points, game.domain_y.mesh(120).points
    xs = np.vstack([xs, [0.8137]]) if name == "needle" else xs
    table = (game.payoff(xs, ys) - known.value) / game.spread
    assert grid_value(table) == pytest.approx(0, abs=0.002 if xs.shape[1] == 1 else 0.03)


@pytest.mark.parametrize("name", [name for name, f in catalogue().items() if f.known.density_x])
def test_each_density_secures_the_value(name):
    file = find_game(name)
    game = build_game(file)
    for side in game.sides:
        low, high = side.domain.extent[:, 0]
        # Cells shrink towards the lower end, where G2's density is infinite.
        roots = (np.arange(20_000) + 0.5) / 20_000
        actions = low + (high - low) * roots**2
        masses = known_density(file, side.player, actions) * (high - low) * 2 * roots / len(roots)
        ends = 1 / 6 if name == "exponential-kernel" else 0
        actions, masses = np.append(actions, [low, high]), np.append(masses, [ends, ends])
        assert masses.sum() == pytest.approx(1, abs=1e-3)
        secured = masses @ side.rewards(actions[:, None], side.opponent.domain.mesh(50).points)
        assert secured.min() == pytest.approx(side.sign * file.known.value, abs=1e-3)


def test_a_faulty_density_is_not_blamed_on_the_payoff():
    file = find_game("g2").edited(known={"density_y": "(y"})
    assert known_density(file, 0, np.array([0.5])) is None
    with pytest.raises(InputError, match="never closed") as caught:
        known_density(file, 1, np.array([0.5]))
    assert caught.value.field == "known.density_y"


def test_order_and_groups_come_from_the_files():
    assert list(catalogue())[:5] == ["g1", "g2", "g3", "g3-long", "g3-hole"]
    assert [name for games in groups().values() for name in games] == list(catalogue())


def test_ids_are_forgiving():
    assert find_game(" Sion_Wolfe ") is find_game("sion-wolfe")
    with pytest.raises(InputError, match="Did you mean 'blotto'"):
        find_game("bloto")
