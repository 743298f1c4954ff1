"""The catalogue's matrix games, derived from their rules."""

from fractions import Fraction
from itertools import permutations, product


def rock_paper_scissors(rock_wins=1):
    wins = {(0, 2): rock_wins, (1, 0): 1, (2, 1): 1}
    return [[wins.get((x, y), 0) - wins.get((y, x), 0) for y in range(3)] for x in range(3)]


def morra():
    """An action is the fingers shown and the guess at the other's."""
    actions = list(product((1, 2), repeat=2))
    return [
        [
            (shown + other) * ((guess == other) - (its_guess == shown))
            for other, its_guess in actions
        ]
        for shown, guess in actions
    ]


def blotto(ours=4, theirs=3):
    def post(x, y):
        return ((x > y) - (x < y)) * (min(x, y) + 1)

    return [
        [post(ours - x, theirs - y) + post(x, y) for y in range(theirs + 1)]
        for x in range(ours + 1)
    ]


KUHN_X = ["".join(plan) for plan in product("FCB", repeat=3)]
KUHN_Y = ["".join(plan) for plan in product("FCBL", repeat=3)]


def kuhn_poker():
    """A plan has a letter for each card: jack, queen, king."""

    def hand(x, y, higher):
        showdown = 1 if higher else -1
        if x == "B":
            return 2 * showdown if y in "CB" else 1
        if y in "BL":
            return 2 * showdown if x == "C" else -1
        return showdown

    deals = list(permutations(range(3), 2))
    return [
        [Fraction(sum(hand(x[a], y[b], a > b) for a, b in deals), len(deals)) for y in KUHN_Y]
        for x in KUHN_X
    ]
