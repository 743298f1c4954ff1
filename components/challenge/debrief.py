"""After a match: the person's habit, what it handed the learner, and what would do better."""

import numpy as np

from engine.challenge.plays import evenly
from engine.challenge.scoring import Tally
from engine.digits import scale
from engine.games.game import Side
from engine.proof.objective import Objective
from engine.types import Floats

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.inside import BEST
from ..charts.maps import stretched
from ..charts.theme import SERIES_COLOURS, Chart, Figure, Trace, axis
from ..playing.record import Record, amount
from ..playing.value import GameValue

# Of the domain's diameter. Actions this close together count as one habit.
NEAR = 0.1


def habit(actions: Floats, reach: float) -> tuple[Floats, int]:
    """Return the action with the most others near it, and how many those are, itself included.

    >>> habit(np.array([[0.9], [0.48], [0.5], [0.53]]), reach=0.1)
    (array([0.5]), 3)
    """
    distances = np.linalg.norm(actions[:, None] - actions, axis=2)
    near = distances <= reach
    centre = np.lexsort([(distances * near).sum(axis=1), -near.sum(axis=1)])[0]
    return actions[centre], int(near[centre].sum())


def debrief_words(record: Record, game_value: GameValue) -> tuple[str, str, str]:
    """Return the verdict, what the learner made of the person's play, and advice."""
    ahead = record.lead(game_value)
    verdicts = {1: "You beat the learner", 0: "A draw", -1: "The learner wins"}
    verdict = "The match is over" if ahead is None else verdicts[int(np.sign(ahead))]
    return verdict, _exploit(record), _advice(record, game_value, ahead)


def _tally(record: Record) -> Tally:
    tally = record.match.rounds[-1].tallies[record.side.player]
    assert tally
    return tally


def _place(side: Side, point: Floats | list[float]) -> str:
    return Canvas(side.domain, side.player).name(np.array(point))


def _reach(side: Side) -> float:
    """Listed actions are each a habit of their own."""
    return NEAR * side.domain.diameter if side.domain.actions is None else 0.0


def _average_rewards(side: Side, opposing: Floats) -> Floats:
    return Objective(side, evenly(opposing))(side.domain.mesh().points)


def _exploit(record: Record) -> str:
    side, learner, rounds = record.side, record.side.opponent, len(record.plays)
    tally, (usual, count) = _tally(record), habit(record.moves, _reach(side))
    near, there = ("near " if _reach(each) else "" for each in (side, learner))
    if count == rounds:
        told = f"You {'never strayed far from' if near else 'always played'} {_place(side, usual)}"
    elif 3 * count > rounds:
        told = f"You played {near}{_place(side, usual)} in {count} of {rounds} rounds"
    elif count == 1:
        told = f"You never played {near}the same {'place' if near else 'action'} twice"
    else:
        told = f"You spread your moves, with at most {count} {near or 'on '}any one of them"
    rewards = _average_rewards(learner, record.moves)
    if np.ptp(rewards) < 0.02 * scale(rewards.max(), side.game.spread):
        return f"{told}, which left the learner no action much better than another."
    late = record.replies[rounds // 2 :]
    hits = int((np.linalg.norm(late - tally.best_reply, axis=1) <= _reach(learner)).sum())
    favourite, often = habit(late, _reach(learner))
    went = f"went {there}there in {hits}"
    if 2 * hits < often:
        went = f"played {there}{_place(learner, favourite)} in {often}"
    return (
        f"{told}, which made {_place(learner, tally.best_reply)} the learner's best reply; it "
        f"{went} of the last {words.rounds(len(late))}."
    )


def _advice(record: Record, game_value: GameValue, ahead: float | None) -> str:
    side, game, tally = record.side, record.side.game, _tally(record)
    attained = float(record.plays["attained"][-1])
    told = "No fixed action would have done better against its moves"
    if attained > 1e-3 * scale(tally.average, game.spread):
        told = (
            f"Against its moves, {_place(side, tally.best_move)} would have averaged "
            f"{amount(tally.average + side.sign * attained, game)} to your "
            f"{amount(tally.average, game)}"
        )
    if not ahead or game_value.ends is None:
        return f"{told}."
    if ahead > 0:
        return f"{told}; a learner with no regret would in time take back any lead over the value."
    secured = amount(game_value.ends[side.player], game)
    return f"{told}; the right random mix secures {secured} against any learner."


def debrief_charts(record: Record) -> list[Chart]:
    side, learner, tally = record.side, record.side.opponent, _tally(record)
    more, less = ("lower", "higher") if side.player else ("higher", "lower")
    best_move, best_reply = np.array(tally.best_move), np.array(tally.best_reply)
    return [
        Chart(
            f"handed-{'xy'[learner.player]}",
            "What the learner could get against your moves",
            _rewards(learner, record.replies, record.moves, best_reply, "Its moves"),
            f"The learner wants the payoff {less}, and against your moves it was best at "
            f"{_place(learner, best_reply)}. Later moves are drawn larger.",
        ),
        Chart(
            f"missed-{'xy'[side.player]}",
            "What you should have played",
            _rewards(side, record.moves, record.replies, best_move, "Your moves"),
            f"You want the payoff {more}, and against the learner's moves it was best at "
            f"{_place(side, best_move)}.",
        ),
    ]


def _rewards(side: Side, own: Floats, opposing: Floats, best: Floats, name: str) -> Figure:
    """Draw what each action would have earned, under the actions that were played."""
    canvas, nodes = Canvas(side.domain, side.player), side.domain.mesh().points
    (rewards,) = canvas.pictures.field(nodes, _average_rewards(side, opposing))
    style = {"size": np.linspace(5, 11, len(own)).round(1).tolist(), "line": {"width": 1}}
    played: Trace = {"name": name, "mode": "markers", "marker": style, "cliponaxis": False}
    actions = np.vstack([own, best])
    (places,) = canvas.pictures.place(actions)
    if canvas.is_line:
        heights = side.sign * side.rewards(actions, opposing).mean(axis=1)
        places = np.column_stack([places, np.nan_to_num(heights, nan=side.game.middle)])
        ground = [canvas.levels("Payoff", side.sign * rewards, color=canvas.colour)]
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
