"""What a report adds for finite domains: the payoff matrix, and the share of each action."""

from engine.domains.points import Points
from engine.games.build import build_game
from engine.games.files import GameFile
from engine.runs.exports import Record
from engine.runs.play_frames import players

from ..charts.theme import PLAYER_NAMES
from ..report.tables import Table

# Larger tables are left to the report's data files.
MOST_ROWS, MOST_COLUMNS = 40, 12


def finite_tables(game: GameFile, record: Record) -> list[Table]:
    x, y = game.domain_x, game.domain_y
    tables = []
    if (
        isinstance(x, Points)
        and isinstance(y, Points)
        and len(x.names) <= MOST_ROWS
        and len(y.names) <= MOST_COLUMNS
    ):
        entries = build_game(game).payoff(x.actions, y.actions).tolist()
        rows = [(name, *row) for name, row in zip(x.names, entries, strict=True)]
        tables.append(Table("Player 1's payoff", ("x \\ y", *y.names), rows, number_format=".6g"))
    played = players(record.first, record.last)
    for title, domain, player in zip(PLAYER_NAMES, (x, y), played, strict=True):
        if isinstance(domain, Points) and len(domain.names) <= MOST_ROWS:
            shares = list(
                zip(domain.names, domain.probabilities(player.mixture).tolist(), strict=True)
            )
            tables.append(Table(f"{title}: play", ("Action", "Share"), shares, number_format=".4f"))
    return tables
