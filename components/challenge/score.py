"""How a person is doing against the learner: the score beside the value, and both regrets."""

from dataclasses import dataclass

import numpy as np

from engine.challenge.match import Match
from engine.digits import scale
from engine.games.game import Game
from engine.types import Floats

from ..charts.theme import GUIDE, PLAYER_COLOURS, Chart, Figure, Trace, axis, faded
from ..charts.words import payoff as payoff_words

# Of the value's scale. A score this near the value is level with it.
LEVEL = 0.005


@dataclass(frozen=True, slots=True)
class Par:
    """The game's value lies between `ends`, which are equal if it is known."""

    ends: tuple[float, float] | None
    source: str
    pending: bool = False


def amount(payoff: float, game: Game) -> str:
    return payoff_words(float(payoff), game.spread)


def par_words(par: Par, game: Game) -> str:
    ends = dict.fromkeys(amount(end, game) for end in par.ends or ())
    return " to ".join(ends) or "…"


def lead(match: Match, par: Par) -> float | None:
    """Return by how much the person beats the value or its whole bracket. Behind is negative."""
    if par.ends is None or not len(match.history):
        return None
    average = match.history.payoffs.mean()
    value = float(np.clip(average, *par.ends))
    ahead = match.side.sign * float(average - value)
    return ahead if abs(ahead) > LEVEL * scale(value, match.side.game.spread) else 0.0


def lead_words(ahead: float | None, game: Game) -> str:
    if ahead is None:
        return ""
    return f"{amount(abs(ahead), game)} {'ahead' if ahead > 0 else 'behind'}" if ahead else "level"


def scoreboard(match: Match, par: Par) -> dict[str, list[str]]:
    """Return each tile's figure and its small print."""
    history, game = match.history, match.side.game
    figures = [history.payoffs.mean(), *history.regrets[-1]] if len(history) else []
    average, own, other = [amount(figure, game) for figure in figures] or "–––"
    aim = "keep it low" if match.side.player else "keep it high"
    return {
        "average": [average, lead_words(lead(match, par), game) or aim],
        "value": [par_words(par, game), par.source],
        "own-regret": [own, "per round"],
        "other-regret": [other, "per round"],
    }


def score_charts(match: Match, par: Par) -> list[Chart]:
    return [_average_chart(match, par), _regret_chart(match)]


def _by_round(name: str, values: Floats, colour: str) -> Trace:
    style = {"line": {"color": colour, "width": 2}, "marker": {"color": colour, "size": 5}}
    mode = "lines+markers" if len(values) == 1 else "lines"
    return {"name": name, "x0": 1, "dx": 1, "y": values.tolist(), "mode": mode, **style}


def _layout(match: Match, title: str, low: float, high: float) -> Figure:
    room = 0.06 * ((high - low) or match.side.game.spread)
    steps = {"dtick": 1} if match.rounds < 8 else {}
    return {
        "xaxis": axis("Round", range=[0.5, match.rounds + 0.5], showgrid=False, **steps),
        "yaxis": axis(title, range=[low - room, high + room], automargin=True),
    }


def _average_chart(match: Match, par: Par) -> Chart:
    payoffs, game = match.history.payoffs, match.side.game
    colour = PLAYER_COLOURS[match.side.player]
    averages = payoffs.cumsum() / np.arange(1, len(payoffs) + 1)
    dots = _by_round("Each round", payoffs, faded(colour, 0.4)) | {"mode": "markers"}
    traces = [dots, _by_round("Average", averages, colour)]
    if par.ends:
        lower, upper = par.ends
        left, right = 0, match.rounds + 1
        ring = {"x": [left, right, right, left], "y": [lower, lower, upper, upper], "mode": "lines"}
        if lower == upper:
            line = {"x": [left, right], "y": par.ends, "line": {"width": 1.5, "dash": "dot"}}
            traces.append(ring | line | {"name": "Value"})
        else:
            band = {"fill": "toself", "fillcolor": faded(GUIDE, 0.25), "line": {"width": 0}}
            traces.append(ring | band | {"name": "Value bracket"})
    reading = f"Payoffs run from {amount(game.low, game)} to {amount(game.high, game)}."
    if len(payoffs):
        reading = f"Your average payoff is {amount(averages[-1], game)}."
    if par.ends:
        reading += f" Perfect play on both sides would average {par_words(par, game)}."
    figure = {"data": traces, "layout": _layout(match, "Payoff", game.low, game.high)}
    return Chart("score", "Your score", figure, reading)


def _regret_chart(match: Match) -> Chart:
    regrets, game, player = match.history.regrets, match.side.game, match.side.player
    traces = [
        _by_round("You", regrets[:, 0], PLAYER_COLOURS[player]),
        _by_round("Learner", regrets[:, 1], PLAYER_COLOURS[1 - player]),
    ]
    low, high = float(regrets.min(initial=0)), float(regrets.max(initial=game.spread / 4))
    layout = _layout(match, "Regret per round", low, high)
    layout["yaxis"] |= {"zeroline": True, "zerolinecolor": GUIDE}
    reading = "Regret is how much more a round the best fixed action would have earned."
    if len(regrets):
        own, other = (amount(regret, game) for regret in regrets[-1])
        reading = (
            f"You trail your best fixed action by {own} a round, and the learner its own by "
            f"{other}."
        )
    return Chart("regrets", "Regret", {"data": traces, "layout": layout}, reading)
