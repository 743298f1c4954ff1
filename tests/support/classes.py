"""A class's CSV, recomputed without the engine."""

import csv
import io

import numpy as np
import pytest

GRID = np.linspace(0, 1, 20_001)
RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
# Each game's payoff, and actions among which a best reply lies to within 1e-8.
GAMES = {
    "g2": (lambda x, y: (1 + x) * (1 + y) * (1 - x * y) / (1 + x * y) ** 2, GRID),
    "rock-paper-scissors": (lambda x, y: RPS[np.int64(x), np.int64(y)], np.arange(3)),
}


def read_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def check_rows(rows, game):
    """Check every payoff, regret and bracket. A proved figure must also be on the safe side."""
    u, grid = GAMES[game]

    def column(some, name):
        return np.array([float(row[name]) for row in some])

    def best(player, some):
        """Return the greatest mean reward of one action against the other side of some rows."""
        if player == "1":
            return u(grid[:, None], column(some, "y")).mean(axis=1).max()
        return -u(column(some, "x"), grid[:, None]).mean(axis=1).min()

    def bounds(figure, true):
        assert true - 1e-12 <= figure <= true + 1e-6

    for row in rows:
        player, number = row["player"], int(row["round"])
        other, sign = ("2", 1) if player == "1" else ("1", -1)
        assert float(row["payoff"]) == pytest.approx(u(float(row["x"]), float(row["y"])))
        so_far = [each for each in rows if int(each["round"]) <= number]
        own = [each for each in so_far if each["student"] == row["student"]]
        side = [each for each in so_far if each["player"] == player]
        for some, name in ((own, "regret"), (side, "side_regret")):
            bounds(float(row[name]), best(player, some) - sign * column(some, "payoff").mean())
        assert float(row["regret_attained"]) == pytest.approx(float(row["regret"]), abs=1e-6)

        sealed = np.array([float(r["learner_note"].split("[")[1].split("]")[0]) for r in side])
        met = u(column(side, "x"), sealed) if player == "1" else u(sealed, column(side, "y"))
        bounds(float(row["learner_regret"]), best(other, side) + sign * met.mean())
        if row["opponent"] == "learner":
            assert float(row["y" if player == "1" else "x"]) == sealed[side.index(row)]
        else:
            (partner,) = [
                each
                for each in rows
                if (each["round"], each["student"]) == (row["round"], row["opponent"])
            ]
            assert [partner[key] for key in ("x", "y", "opponent")] == [
                row[key] for key in ("x", "y", "student")
            ]

        xs, ys = ([each for each in so_far if each["player"] == p] or so_far for p in "12")
        bounds(-float(row["value_lower"]), best("2", xs))
        bounds(float(row["value_upper"]), best("1", ys))
        assert row["proved"] == "1"
