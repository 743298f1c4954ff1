"""Matrix games and finite domains, from their files to their values."""

import json
from pathlib import Path

import numpy as np
import pytest

from engine.domains.registry import read_domain
from engine.games.build import build_game
from engine.games.file_contents import read_game_file, write_game_file
from engine.games.files import GameFile
from engine.inputs import InputError, validated
from engine.notebook import game_from_formula, game_from_matrix, interval, load, play, solve
from engine.runs.exports import command_line
from engine.runs.links import fits_in_link, read_link, write_link
from engine.runs.sources import read_run_file
from engine.runs.spec import PlaySpec, read_spec

PENALTY = {"matrix": [[3, -1], [-2, 1]], "actions_x": ["Up", "Down"], "actions_y": ["L", "R"]}
LINE = {"kind": "box", "bounds": [[0, 1]]}


def read(data):
    return read_game_file(json.dumps(data).encode())


def points(*listed):
    return read_domain({"kind": "points", "points": list(listed)})


def test_rows_and_columns_are_numbered_points():
    game = build_game(read({"matrix": [[1, 2, 3], [4, 5, 6]], "actions_x": ["a", "b"]}))
    assert game.domain_x.actions.tolist() == [[0], [1]]
    assert (game.domain_x.names, game.domain_y.names) == (("a", "b"), ("0", "1", "2"))
    assert game.payoff(np.array([[1.0], [0.0]]), np.array([[2.0]])).tolist() == [[6], [3]]
    assert (game.low, game.high) == (1, 6)
    assert game.domain_y.mesh(1000).weights.tolist() == [1 / 3] * 3


@pytest.mark.parametrize(
    ("matrix", "value"),
    [
        ([[7]], 7),
        ([[3, -1, 2]], -1),
        ([[3], [-1]], 3),
        ([[1, 2], [1, 2]], 1),
        ([[0, 0], [0, 0]], 0),
        ([[3, -1], [-2, 1]], 1 / 7),
        ([[3e-15, -1e-15], [-2e-15, 1e-15]], 1e-15 / 7),
        ([[3e15, -1e15], [-2e15, 1e15]], 1e15 / 7),
    ],
)
def test_value(matrix, value):
    game = game_from_matrix(matrix)
    width, rounding = np.ptp(matrix), 1e-14 * np.abs(matrix).max()
    for answer, gap in ((solve(game), 1e-7), (play(game, 20_000), 0.05)):
        lower = getattr(answer, "lower", None)
        lower = answer.value_lower if lower is None else lower
        assert lower - rounding <= value <= lower + answer.gap + rounding
        assert answer.gap <= gap * width + 10 * rounding


@pytest.mark.parametrize(
    "matrix",
    [
        np.array([[3, -1], [-2, 1]], np.int8),
        "[3 -1; -2 1]",
        [np.array([3, -1]), ("−2", "2/2")],
        [[[3, 7], [-1, 11]], [[-2, 12], [1, 9]]],
    ],
)
def test_any_form_of_a_matrix(matrix):
    assert read(PENALTY).edited(matrix=matrix) == read(PENALTY)


def test_the_game_keeps_its_own_copy():
    entries = np.eye(2)
    game = game_from_matrix(entries)
    entries[0, 0] = 9
    assert game.payoff(np.zeros((1, 1)), np.zeros((1, 1))) == 1


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"matrix": [[1, 2], [3]]}, "In matrix: Row 2, column 2 is missing"),
        ({"matrix": [[1, None], [3, 4]]}, "Row 1, column 2: The cell is empty"),
        ({"matrix": [[1, 2], [True, 4]]}, "Row 2, column 1"),
        ({"matrix": [[1, 2], [3, float("nan")]]}, "Row 2, column 2"),
        ({"matrix": [[1, 2], [3, 10**400]]}, "Row 2, column 2"),
        ({"matrix": [[1, [2, 3]], [3, 4]]}, "Row 1, column 2"),
        ({"matrix": [1, 2]}, "a list of rows"),
        ({"matrix": [[]]}, "empty"),
        ({"matrix": {"rows": 2, "columns": 2, "type": "int8", "base64": "AA=="}}, "damaged"),
        ({"actions_x": ["Up"]}, "In actions_x: There are 1 labels for 2 rows"),
        ({"actions_y": ["L", "L"]}, "Two actions are called 'L'"),
        ({"actions_y": "LR"}, "a list with a name for each"),
        ({"payoff": "x"}, "has no 'payoff'"),
        ({"domain_x": LINE}, "has no 'domain_x'"),
        ({"action_x": []}, "Did you mean 'actions_x'"),
        ({"matrix": None}, "labels a 'matrix'"),
    ],
)
def test_message_names_the_cause(changes, says):
    with pytest.raises(InputError, match=says):
        read(PENALTY | changes)


def test_the_sample_of_version_2_opens():
    file = read_game_file((Path(__file__).parents[1] / "samples/game-2.json").read_bytes())
    assert file == read(PENALTY | {"title": "Penalty kick"})


def test_a_file_has_the_oldest_version_that_holds_it():
    formula = read({"version": 2, "payoff": "xy", "domain_x": LINE, "domain_y": LINE})
    assert (formula.version, formula.edited(domain_y=points(1, 2)).version) == (1, 2)
    assert "matrix" not in formula.model_dump()
    assert json.loads(write_game_file(read(PENALTY))) == PENALTY | {
        "version": 2,
        "title": "Custom game",
    }


@pytest.mark.parametrize("scale", [1, 300, 2**20, 0.1])
@pytest.mark.parametrize("size", [3, 110])
def test_every_digit_survives_files_specs_and_links(scale, size):
    entries = np.random.default_rng(size).integers(-9, 9, (size, size + 1)) * scale
    spec = PlaySpec(game=validated(GameFile, {"matrix": entries}))
    assert np.array_equal(spec.game.matrix.entries, entries)
    stored = read_spec(json.loads(spec.model_dump_json()))
    assert stored == spec == read_link(write_link(spec))
    assert stored.key == spec.key != PlaySpec(game=spec.game.edited(matrix=entries.T)).key
    assert read_run_file(write_game_file(spec.game).encode()) == spec


def test_a_game_too_large_for_a_link_says_so():
    game = validated(GameFile, {"matrix": np.random.default_rng(0).random((200, 200))})
    spec = PlaySpec(game=game)
    assert not fits_in_link(game)
    with pytest.raises(InputError, match="too large for a link"):
        read_link(write_link(spec))
    assert read_link(write_link(spec), {game.digest: game}.get) == spec
    assert command_line(spec).startswith("regretlab play game.json ")


def test_a_csv_file_is_a_game(tmp_path):
    (tmp_path / "kick.CSV").write_bytes(b"\xef\xbb\xbf;L;R\r\nUp;1,5;-1\r\nDown;-2;1\r\n")
    game = load(tmp_path / "kick.CSV")
    assert (game.low, game.high, game.domain_x.names) == (-2, 1.5, ("Up", "Down"))


def test_a_formula_is_judged_on_the_listed_points_alone():
    game = game_from_formula("1/(x-y)", points(1, 3), points(2, "1/2"))
    assert (game.low, game.high, game.can_jump) == (-1, 2, False)
    with pytest.raises(InputError, match="undefined at x = 1, y = 1"):
        game_from_formula("1/(x-y)", points(1, 3), points(1, 2))


@pytest.mark.parametrize(
    ("payoff", "domains", "value"),
    [
        ("(x-y)^2", (points(0, 1), interval(0, 1)), 1 / 4),
        ("(x-y)^2", (interval(0, 1), points(0, 1)), 1 / 2),
        ("(x-y)^2", (points(0.25), interval(0.5, 1)), 1 / 16),
        ("distance(x, y)", (points([0, 0], [3, 4]), points([0, 0], [3, 4])), 5 / 2),
    ],
)
def test_finite_domains_for_one_player_or_both(payoff, domains, value):
    game = game_from_formula(payoff, *domains)
    end = play(game, 20_000)
    assert end.value_lower - 1e-12 <= value <= end.value_upper + 1e-12
    assert end.gap <= 0.05 * game.spread
    assert solve(game).gap <= 1e-6 * game.spread
    for domain, standing in zip(domains, (end.x, end.y), strict=True):
        assert domain.contains(standing.points).all()


@pytest.mark.parametrize(
    ("listed", "says"),
    [
        ([], "one or more"),
        ([1, 2, 1.0], "The point 1 is listed twice"),
        ([[1, 2], [3]], "Point 2 has 1 coordinates"),
        ([[1] * 5], "1 to 4 coordinates"),
        (range(2001), "at most 2,000"),
    ],
)
def test_bad_points(listed, says):
    with pytest.raises(InputError, match=says):
        points(*listed)
