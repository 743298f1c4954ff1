"""After a match: the person's habit, what it handed the learner, and what would do better."""

import numpy as np

from engine.challenge.match import Match, total_rewards
from engine.digits import scale
from engine.games.game import Side
from engine.types import Floats

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.inside import BEST
from ..charts.maps import stretched
from ..charts.theme import SERIES_COLOURS, Chart, Figure, Trace, axis
from .score import Par, amount, lead, par_words

# Of the domain's diameter. Actions this close together count as one habit.
NEAR = 0.1


def habit(actions: Floats, size: float) -> tuple[Floats, int]:
    """Return the action with the most others near it, and how many those are, itself included.

    >>> habit(np.array([[0.9], [0.48], [0.5], [0.53]]), size=1)
    (array([0.5]), 3)
    """
    distances = np.linalg.norm(actions[:, None] - actions, axis=2) / size
    near = distances <= NEAR
    centre = np.lexsort([(distances * near).sum(axis=1), -near.sum(axis=1)])[0]
    return actions[centre], int(near[centre].sum())


def debrief_words(match: Match, par: Par) -> dict[str, str]:
    ahead = lead(match, par)
    verdicts = {1: "You beat the learner", 0: "A draw", -1: "The learner wins"}
    return {
        "verdict": "The match is over" if ahead is None else verdicts[int(np.sign(ahead))],
        "exploit": _exploit(match),
        "advice": _advice(match, par, ahead),
    }


def _place(side: Side, point: Floats) -> str:
    return words.place(point, side.domain.diameter)


def _exploit(match: Match) -> str:
    history, side, learner = match.history, match.side, match.side.opponent
    usual, count = habit(history.moves, side.domain.diameter)
    if count == match.rounds:
        told = f"You never strayed far from {_place(side, usual)}"
    elif 3 * count > match.rounds:
        told = f"You played near {_place(side, usual)} in {count} of {match.rounds} rounds"
    elif count == 1:
        told = "You never played near the same place twice"
    else:
        told = f"You spread your moves, with at most {count} near any one of them"
    if np.ptp(total_rewards(learner, history.moves)) < 0.02 * side.game.spread * match.rounds:
        return f"{told}, which left the learner no action much better than another."
    late = history.replies[match.rounds // 2 :]
    misses = np.linalg.norm(late - history.best_reply, axis=1) / learner.domain.diameter
    favourite, often = habit(late, learner.domain.diameter)
    there = int((misses <= NEAR).sum())
    went = f"went near there in {there}"
    if 2 * there < often:
        went = f"played near {_place(learner, favourite)} in {often}"
    return (
        f"{told}, which made {_place(learner, history.best_reply)} the learner's best reply; it "
        f"{went} of the last {words.rounds(len(late))}."
    )


def _advice(match: Match, par: Par, ahead: float | None) -> str:
    history, side, game = match.history, match.side, match.side.game
    average, regret = history.payoffs.mean(), history.regrets[-1, 0]
    told = "No fixed action would have done better against those replies"
    if regret > 1e-3 * scale(average, game.spread):
        told = (
            f"Against those replies, {_place(side, history.best_move)} would have averaged "
            f"{amount(average + side.sign * regret, game)} to your {amount(average, game)}"
        )
    if not ahead or par.ends is None:
        return f"{told}."
    if ahead > 0:
        return f"{told}; as its regret falls to zero, so does any lead over the value."
    secured = Par((par.ends[side.player],) * 2, par.source)
    return f"{told}; the right random mix secures {par_words(secured, game)} against any learner."


def debrief_charts(match: Match) -> list[Chart]:
    history, side, learner = match.history, match.side, match.side.opponent
    more, less = ("lower", "higher") if side.player else ("higher", "lower")
    return [
        Chart(
            f"handed-{'xy'[learner.player]}",
            "What your moves handed the learner",
            _rewards(learner, history.replies, history.moves, history.best_reply, "Its moves"),
            f"It moves to where your play so far makes the payoff {less}: in the end, "
            f"{_place(learner, history.best_reply)}. Later moves are drawn larger.",
        ),
        Chart(
            f"missed-{'xy'[side.player]}",
            "What you should have played",
            _rewards(side, history.moves, history.replies, history.best_move, "Your moves"),
            f"You want the payoff {more}, and against the learner's moves it was best at "
            f"{_place(side, history.best_move)}.",
        ),
    ]


def _rewards(side: Side, own: Floats, opposing: Floats, best: Floats, name: str) -> Figure:
    """Draw what each action would have earned, under the actions that were played."""
    canvas, nodes = Canvas(side.domain, side.player), side.domain.mesh().points
    (rewards,) = canvas.pictures.field(nodes, total_rewards(side, opposing) / len(opposing))
    style = {"size": np.linspace(5, 11, len(own)).round(1).tolist(), "line": {"width": 1}}
    played: Trace = {"name": name, "mode": "markers", "marker": style, "cliponaxis": False}
    actions = np.vstack([own, best])
    (places,) = canvas.pictures.place(actions)
    if canvas.is_line:
        heights = side.sign * side.rewards(actions, opposing).mean(axis=1)
        places = np.column_stack([places, np.nan_to_num(heights, nan=side.game.middle)])
        ground = [canvas.curve("Payoff", side.sign * rewards, color=canvas.colour)]
        layout = {"xaxis": canvas.line_axis(), "yaxis": axis("Average payoff", automargin=True)}
        style["color"] = canvas.colour
    else:
        atlas = canvas.atlas("")
        ground = atlas.paint(0, stretched([rewards]), canvas.ramp, name="Worse to better")
        layout = atlas.layout
        # Each ramp runs from the card's colour to the ink's, so both would vanish somewhere.
        style |= {"color": SERIES_COLOURS[2], "opacity": 1}
    across, up = places.T.tolist()
    marks = [played | {"x": across[:-1], "y": up[:-1]}, BEST | {"x": across[-1:], "y": up[-1:]}]
    return {"data": ground + marks, "layout": layout}
