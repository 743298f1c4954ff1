"""How a person is doing against the learner: the score beside the value, and both regrets."""

import numpy as np

from ..charts.theme import GUIDE, PLAYER_COLOURS, Chart, faded
from ..playing.curves import by_round, round_layout, value_trace
from ..playing.record import Record, amount, proof_word
from ..playing.value import GameValue


def score_charts(record: Record, game_value: GameValue) -> list[Chart]:
    return [_average_chart(record, game_value), _regret_chart(record)]


def _average_chart(record: Record, game_value: GameValue) -> Chart:
    payoffs, game, rounds = record.payoffs, record.side.game, record.match.terms.rounds
    colour = PLAYER_COLOURS[record.side.player]
    averages = payoffs.cumsum() / np.arange(1, len(payoffs) + 1)
    dots = by_round("Each round", payoffs.tolist(), faded(colour, 0.4)) | {"mode": "markers"}
    traces = [dots, by_round("Average", averages.tolist(), colour)]
    reading = f"Payoffs run from {amount(game.low, game)} to {amount(game.high, game)}."
    if len(payoffs):
        reading = f"Your average payoff is {amount(averages[-1], game)}."
    if game_value.ends:
        traces.append(value_trace(game_value.ends, rounds))
        reading += f" Perfect play on both sides would average {game_value.written(game)}."
    # The whole range holds the axis still, but would flatten play that keeps to a corner of it.
    seen = [*payoffs, *(game_value.ends or ())]
    narrow = len(payoffs) and 0 < np.ptp(seen) < game.spread / 10
    layout = round_layout(rounds, "Payoff", seen if narrow else [game.low, game.high])
    return Chart("score", "Your score", {"data": traces, "layout": layout}, reading)


def _regret_chart(record: Record) -> Chart:
    game, player = record.side.game, record.side.player
    tallies = [tally for past in record.match.rounds if (tally := past.tallies[player])]
    own, other = [each.regret for each in tallies], [each.learner_regret for each in tallies]
    traces = [
        by_round("You", own, PLAYER_COLOURS[player]),
        by_round("Learner", other, PLAYER_COLOURS[1 - player]),
    ]
    seen = [0, *own, *other] if own else [0, game.spread / 4]
    layout = round_layout(record.match.terms.rounds, "Regret per round", seen)
    layout["yaxis"] |= {"zeroline": True, "zerolinecolor": GUIDE}
    reading = "Regret is how much more the best fixed action would have earned, per round."
    if own:
        reading = (
            f"Your regret is {amount(own[-1], game)} a round, and the learner's is "
            f"{amount(other[-1], game)}. Both are {proof_word(game)}."
        )
        reading += " Negative regret beats every fixed action." * (min(own[-1], other[-1]) < 0)
    return Chart("regrets", "Regret", {"data": traces, "layout": layout}, reading)
