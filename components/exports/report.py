"""One run as a report that needs nothing else: its plots, settings, numbers and data."""

from collections.abc import Sequence

from engine.digits import figure
from engine.games.build import build_game
from engine.games.files import GameFile
from engine.learners.registry import find_learner
from engine.runs.compare_frames import compare_history
from engine.runs.exports import PlayedSpec, Record, command_line
from engine.runs.play_frames import play_history
from engine.runs.spec import PlaySpec

from ..charts import compare, words
from ..charts.slopes import slope_table
from ..charts.theme import PLAYER_NAMES, Chart
from ..playback.naming import details_of, learners_of, title_of
from ..playback.scenes import Moment, Scene
from ..report.page import Section, write_page
from ..report.tables import Cell, Table
from .files import DATA_FILES, file_stem, is_proved
from .matrices import finite_tables


def extent(reached: int, rounds: int) -> str:
    """Say how much of a run an export holds.

    >>> extent(500, 1000)
    'Unfinished: this holds only the first 500 of 1,000 rounds.'
    """
    if reached == rounds:
        return f"This holds the whole run of {words.rounds(rounds)}."
    return f"Unfinished: this holds only the first {reached:,} of {rounds:,} rounds."


def proof_of(record: Record) -> str:
    """Say whether the brackets of self-play are proved. A comparison has none."""
    if (proved := is_proved(record)) is None:
        return ""
    if proved:
        return "Its value brackets and gaps are proved."
    return "Its value brackets and gaps were found by a search, and are not proved."


def summary_of(spec: PlayedSpec, name: str) -> str:
    """Return the line that stands under a run's name."""
    title = [title_of(spec)] * (name != title_of(spec))
    return " · ".join([*title, learners_of(spec), *details_of(spec)])


def last_charts(record: Record, scene: Scene) -> dict[str, list[Chart]]:
    """Return the charts of the last frame by the label of their view, each chart once."""
    moment = Moment(record.spec, record.first, record.last, record.history)
    views, seen = {}, set()
    for view in scene.views:
        if charts := [chart for chart in view.charts(moment) if chart.name not in seen]:
            views[view.label] = charts
            seen |= {chart.name for chart in charts}
    return views


def write_report(record: Record, name: str, scene: Scene) -> bytes:
    spec, at = record.spec, f"After {words.rounds(record.reached)}."
    if isinstance(spec, PlaySpec):
        tables = [*_play(spec, record), *finite_tables(spec.game, record)]
        numbers = Section("Numbers", f"{_rules(spec.game)} {spec.game.story}", (), tables)
    else:
        numbers = _slopes(record)
    plots = [Section(label, at, charts) for label, charts in last_charts(record, scene).items()]
    sections = [*plots[:1], numbers, *plots[1:], Section("To repeat it", command_line(spec))]
    files = {
        f"{file_stem(name)}-{ending}": form.write(record, name)
        for ending, form in DATA_FILES[spec.kind].items()
    }
    lead = f"{summary_of(spec, name)}. {extent(record.reached, spec.rounds)}"
    return write_page(name, lead, sections, files).encode()


def _rules(game: GameFile) -> str:
    if game.matrix:
        return f"In a {game.summary}, player 1 picks a row to maximise, and player 2 a column."
    return f"Player 1 picks x to maximise {game.payoff}, and player 2 picks y to minimise it."


def _slopes(record: Record) -> Section:
    history = compare_history(record.history)
    table = slope_table(history)
    rows = [(learner["name"], *learner["cells"]) for learner in table["learners"]]
    slopes = Table(table["title"], table["header"], rows, compare.learner_notes(history))
    return Section("Numbers", " ".join(table["notes"]), (), [slopes])


def _play(spec: PlaySpec, record: Record) -> list[Table]:
    last, known = play_history([record.last.numbers])[0], spec.game.known
    spread = build_game(spec.game).spread
    secured, conceded = words.bracket(last.value_lower, last.value_upper, spread)
    value: list[Sequence[Cell]] = [
        ("Player 1 secures", secured),
        ("Player 2 concedes", conceded),
        ("Gap", words.at_most(last.gap)),
        ("Average payoff", words.typeset(figure(last.payoff, step=last.gap))),
        ("Known value", known.value if known else None),
    ]
    players: list[Sequence[Cell]] = [
        ("Learner", *(find_learner(name).title for name in (spec.learner_x, spec.learner_y))),
        ("Rate", spec.rate_x, spec.rate_y),
        ("Regret per round", last.regret_x, last.regret_y),
        ("Bound on its expectation", last.bound_x, last.bound_y),
    ]
    domains = [
        f"Domain of {player}: {domain.model_dump_json()}"
        for player, domain in (("x", spec.game.domain_x), ("y", spec.game.domain_y))
        if domain.actions is None
    ]
    return [
        Table("The game's value", ("Quantity", "Payoff"), value, [proof_of(record)], ".10g"),
        Table("The players", ("Quantity", *PLAYER_NAMES), players, domains),
    ]
