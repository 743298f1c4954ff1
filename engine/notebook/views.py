"""How a result shows itself: in a line, as HTML, and as columns for pandas or Polars."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from .. import digits
from ..domains.points import Points
from ..games.game import Game
from ..types import Mixture

Columns = dict[str, list[Any]]
Facts = dict[str, str]
MOST_ROWS_SHOWN = 20
PLAYERS = "Player 1 (x)", "Player 2 (y)"


class Shown:
    """A result with a short `repr`, and a table of its facts in a notebook."""

    def _line(self) -> str:
        raise NotImplementedError

    def _facts(self) -> Facts:
        raise NotImplementedError

    def _listed(self) -> Columns:
        return {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._line()}>"

    def _repr_html_(self) -> str:
        facts = "".join(
            f"<tr>{_cell('th', name, 'left')}{_cell('td', text, 'left')}</tr>"
            for name, text in self._facts().items()
        )
        # These two classes keep Jupyter from reading TeX between someone's dollar signs.
        parts = f"<table>{facts}</table>{_table(self._listed())}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{parts}</div>'


def columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Turn rows into a list for each column.

    >>> columns([{"a": 1}, {"a": 2, "b": 3}])
    {'a': [1, 2], 'b': [None, 3]}
    """
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def game_facts(game: Game) -> Facts:
    assert game.file is not None
    return {"Game": game.file.title, "Payoff": game.file.summary_with_parameters}


def strategy_table(game: Game, mixtures: tuple[Mixture | None, Mixture | None]) -> Columns:
    rows: list[dict[str, Any]] = []
    for side, mixture in zip(game.sides, mixtures, strict=True):
        if mixture is None:
            continue
        for point, weight in zip(mixture.points, mixture.weights.tolist(), strict=True):
            row = {"player": "xy"[side.player], "weight": weight}
            row |= {f"s{index}": value for index, value in enumerate(point.tolist(), 1)}
            if isinstance(side.domain, Points) and side.domain.labels:
                row["action"] = side.domain.names[int(side.domain.index(point))]
            rows.append(row)
    return columns(rows)


def value_in_words(lower: float, upper: float, spread: float, proved: bool) -> str:
    low, high = digits.bracket(lower, upper, spread)
    return f"{low if low == high else f'{low} to {high}'} ({'proved' if proved else 'not proved'})"


def _cell(tag: str, value: object, side: str = "right") -> str:
    text = digits.figure(value, 6) if isinstance(value, float) else "" if value is None else value
    return f'<{tag} style="text-align: {side}; padding: 2px 8px">{escape(str(text))}</{tag}>'


def _table(table: Columns) -> str:
    rows = list(zip(*table.values(), strict=True))
    if not rows:
        return ""
    lines = [("th", table), *(("td", row) for row in rows[:MOST_ROWS_SHOWN])]
    body = "".join(f"<tr>{''.join(_cell(tag, one) for one in row)}</tr>" for tag, row in lines)
    more = len(rows) - MOST_ROWS_SHOWN
    return f"<table>{body}</table>" + (f"<p>And {more:,} more rows.</p>" if more > 0 else "")
