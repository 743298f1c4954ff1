"""One person's part in a match: the rounds that they played, and how they stand."""

from dataclasses import dataclass

import numpy as np
from dash import html
from dash.development.base_component import Component

from engine.challenge.match import Match
from engine.challenge.plays import Plays, actions
from engine.digits import scale
from engine.games.game import Game, Side
from engine.types import Floats

from ..charts import words
from .moves import panel_of, spoken
from .value import GameValue

# Of the value's scale. A score this near the value is level with it.
LEVEL = 0.005


def amount(payoff: float, game: Game) -> str:
    return words.payoff(float(payoff), game.spread)


def proof_word(game: Game) -> str:
    return "proved" if game.proved else "not proved"


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    match: Match
    side: Side
    plays: Plays

    @classmethod
    def of(cls, match: Match, person: int, player: int) -> "Record":
        own = match.plays[match.plays["person"] == person]
        return cls(match, match.terms.built.sides[player], own)

    @property
    def moves(self) -> Floats:
        return actions(self.plays, self.side.player)

    @property
    def replies(self) -> Floats:
        return actions(self.plays, 1 - self.side.player)

    @property
    def payoffs(self) -> Floats:
        return np.array(self.plays["payoff"])

    def lead(self, game_value: GameValue) -> float | None:
        """Return by how much the person beats the value, unless its bracket leaves that open."""
        if game_value.ends is None or not len(self.plays):
            return None
        average = float(self.payoffs.mean())
        value = min(max(average, game_value.ends[0]), game_value.ends[1])
        near = LEVEL * scale(value, self.side.game.spread)
        if abs(average - value) > near:
            return self.side.sign * (average - value)
        return 0.0 if game_value.ends[1] - game_value.ends[0] <= 2 * near else None

    def marks(self) -> list[list[list[float]]]:
        """Return where each round's move and reply are on their plots."""
        own = panel_of(self.side.domain).place(self.moves).tolist()
        other = panel_of(self.side.opponent.domain).place(self.replies).tolist()
        return [list(pair) for pair in zip(own, other, strict=True)]

    def in_words(self, row: int) -> list[str]:
        """Return a round's move, reply and payoff."""
        side, play = self.side, self.plays[row]
        points = [spoken(play["xy"[each.player]], each.domain) for each in (side, side.opponent)]
        return [*points, amount(play["payoff"], side.game)]

    def regret(self, row: int) -> str:
        """Write the proved bound, and say so if no action was found that comes near it."""
        game, play = self.side.game, self.plays[row]
        close = play["regret"] - play["attained"] <= 1e-3 * scale(play["regret"], game.spread)
        return amount(play["regret"], game) if close else f"≤ {words.at_most(play['regret'])}"

    def texts(self, game_value: GameValue) -> dict[str, str]:
        """Return the figures of components/playing/arena.py, by the ids of their elements."""
        game, ahead = self.side.game, self.lead(game_value)
        standing = "keep it low" if self.side.player else "keep it high"
        if ahead is not None:
            lead = f"{amount(abs(ahead), game)} {'ahead' if ahead > 0 else 'behind'}"
            standing = lead if ahead else "level"
        average, regret, own, other, payoff = "–––––"
        if len(self.plays):
            average, regret = amount(self.payoffs.mean(), game), self.regret(-1)
            own, other, payoff = self.in_words(-1)
        return {
            "average": average,
            "average-note": standing,
            "value": game_value.written(game),
            "value-note": game_value.source,
            "own-regret": regret,
            "own-regret-note": proof_word(game),
            "last-own": own,
            "last-other": other,
            "last-payoff": payoff,
        }

    def rows(self) -> list[Component]:
        """Return the rows of the table of rounds, the latest first."""
        return [
            html.Tr([html.Td(text) for text in (str(number), *self.in_words(at), self.regret(at))])
            for at, number in reversed(list(enumerate(self.plays["round"].tolist())))
        ]

    def seals(self) -> list[Component]:
        """Return the open round's seal, and each earlier one with the note that it hid."""
        match, learner = self.match, 1 - self.side.player
        parts: list[Component] = []
        for number in range(len(match.rounds) + (not match.finished), 0, -1):
            opened = [match.note(number, learner)] * (number <= len(match.rounds))
            codes = map(html.Code, [match.seal(number, learner), *opened])
            label = f"Seal of round {number}{', and its note' * len(opened)}"
            parts.append(html.Div([html.P(label, className="label"), *codes]))
        return parts
