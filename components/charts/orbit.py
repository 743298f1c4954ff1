"""The path of play beside the path of its average, and the gaps of both."""

import math
from dataclasses import dataclass

import numpy as np

from engine.games.game import Game
from engine.runs.play_frames import PlayHistory, play_about
from engine.self_play.orbits import TRACED_ROUNDS, has_orbit, orbit_size
from engine.types import Floats

from . import words
from .curves import NOTHING, few_digits, floor_marks, history_line, newest_dot, round_axis
from .orbit_planes import Plane, equilibrium, square, strip, triangle
from .theme import PLAYER_NAMES, SERIES_COLOURS, Chart, Trace, log_axis

# Blue and orange are the players', and the payoff's.
LAST, AVERAGE = SERIES_COLOURS[4], SERIES_COLOURS[2]
# One orbit stands beside the gaps, and two stand above them.
HEIGHT, HEIGHT_OF_TWO = 1.75, 1.15
PRESS = "Press on the plot to start play there."


@dataclass(frozen=True, slots=True, eq=False)
class Paths:
    """Rows of `orbit_places`, for one player or both."""

    traced: Floats  # the strategy of every round, up to `TRACED_ROUNDS`
    later: Floats  # and of each frame after that
    averages: Floats
    target: Floats  # an equilibrium's one row, or none

    def of(self, columns: slice) -> "Paths":
        parts = self.traced, self.later, self.averages, self.target
        return Paths(*(part[:, columns] for part in parts))

    @property
    def now(self) -> Floats:
        return (self.later if len(self.later) else self.traced)[-1:]


def orbit_charts(game: Game, history: PlayHistory) -> list[Chart]:
    """Return one chart for both players, or one for each, or none if there is no orbit."""
    parts = [numbers.orbit for numbers in history if numbers.orbit]
    if not parts:
        return []
    strategies = np.hstack([part.strategies for part in parts]).T
    averages = np.hstack([part.averages for part in parts]).T
    place, is_mean = equilibrium(game) or (np.zeros(0), False)
    traced, later = np.split(strategies, [TRACED_ROUNDS])
    paths = Paths(traced, later, averages, place.reshape(-1, averages.shape[1]))
    target = "An equilibrium's mean" if is_mean else "An equilibrium"
    size = orbit_size(game.domain_x)
    if strategies.shape[1] == 2:
        return [_chart("orbit", "Orbit", square(game), paths, target, history)]
    charts = []
    for side, columns in zip(game.sides, (slice(size), slice(size, None)), strict=True):
        name, title = f"orbit-{'xy'[side.player]}", f"{PLAYER_NAMES[side.player]}: orbit"
        plane = triangle(side) if orbit_size(side.domain) == 2 else strip(side)
        charts.append(_chart(name, title, plane, paths.of(columns), target, history))
    return charts


def _chart(
    name: str, title: str, plane: Plane, paths: Paths, target: str, history: PlayHistory
) -> Chart:
    reading, layout, t = _reading(paths, history[-1].round), plane.layout, history[-1].round
    if paths.traced.shape[1] == 1:
        paths, layout = (
            _over_time(paths, history),
            layout | {"xaxis": round_axis(t) | {"fixedrange": True}},
        )

    def line(label: str, places: Floats, colour: str, width: float) -> Trace:
        style = {"mode": "lines", "line": {"color": colour, "width": width}}
        return {"name": label, "legendgroup": label, **plane.points(places), **style}

    def marks(group: str, places: Floats, **marker: object) -> Trace:
        style = {"mode": "markers", "marker": marker, "showlegend": False, "cliponaxis": False}
        return {"legendgroup": group, **plane.points(places), **style}

    rim = {"width": 1.5}
    traces = [
        *plane.ground,
        line("Last iterate", paths.traced, LAST, 1.4),
        marks("Last iterate", paths.later, color=LAST, size=4, line={"width": 0}),
        line("Average", paths.averages, AVERAGE, 2.2),
        marks("Start", paths.traced[:1], symbol="diamond", size=10, color=LAST, line=rim)
        | {"name": "Start", "showlegend": True},
        marks(target, paths.target, symbol="star", size=13, line={"width": 1})
        | {"name": target, "showlegend": len(paths.target) > 0},
        marks("Average", paths.averages[-1:], color=AVERAGE, size=8, line=rim),
        marks("Last iterate", paths.now, color=LAST, size=11, line=rim),
    ]
    dots = f"After round {TRACED_ROUNDS:,}, a dot for each frame. " * (t > TRACED_ROUNDS)
    figure = {"data": traces, "layout": layout | {"hovermode": False, "dragmode": False}}
    return Chart(
        name, title, figure, reading, (dots + PRESS,), HEIGHT if name == "orbit" else HEIGHT_OF_TWO
    )


def _over_time(paths: Paths, history: PlayHistory) -> Paths:
    """Give each place its round as a first number. Averages are taken at the frames."""
    rounds = [numbers.round for numbers in history]
    ends = np.cumsum([len(each.orbit.averages[0]) for each in history if each.orbit]) - 1
    return Paths(
        np.column_stack([np.arange(1, len(paths.traced) + 1), paths.traced]),
        np.column_stack([[t for t in rounds if t > TRACED_ROUNDS], paths.later]),
        np.column_stack([rounds, paths.averages[ends]]),
        np.column_stack([rounds[-1:] * len(paths.target), paths.target]),
    )


def _share(distance: float) -> str:
    return f"{distance:.0%}" if distance >= 0.01 else "under 1%"


def _reading(paths: Paths, t: int) -> str:
    after, visited = f"After {words.rounds(t)}", np.vstack([paths.traced, paths.later])
    if t > 1 and not np.ptp(visited, axis=0).any():
        return f"{after}, play is still where it started."
    if not len(paths.target):
        return f"{after}, the path shows each strategy's mean."
    start, now, average = (
        _share(float(np.abs(place - paths.target).max()))
        for place in (paths.traced[0], paths.now, paths.averages[-1])
    )
    return (
        f"Play began {start} of the plot's width from the star. {after} it is {now} away, and its "
        f"average {average}."
    )


def gaps_chart(game: Game, history: PlayHistory, rounds: int) -> Chart:
    """No-regret learning promises that the average's gap falls, and nothing of the last iterate."""
    about = play_about(history)
    least, measured = (
        NOTHING * about.spread,
        [each for each in history if each.last_gap is not None],
    )
    curves = [
        ("Last iterate", LAST, measured, [each.last_gap or 0.0 for each in measured]),
        ("Average", AVERAGE, history, [each.gap for each in history]),
    ]
    lowest = min([about.spread / 30, *(gap for *_, gaps in curves for gap in gaps if gap > least)])
    bottom, top = 10 ** math.floor(math.log10(lowest) - 0.2), 2 * about.spread
    traces: list[Trace] = []
    notes = []
    for place, (name, colour, frames, gaps) in enumerate(curves):
        if frames:
            shown = [few_digits(gap) if gap > least else None for gap in gaps]
            line = history_line(name, frames, shown, color=colour)
            traces += [line, newest_dot(line)]
        if below := [
            (now.round, gap) for now, gap in zip(frames, gaps, strict=True) if gap <= least
        ]:
            height = bottom * (top / bottom) ** (0.02 + 0.025 * place)
            traces.append(floor_marks(name, below, height, colour))
            notes = ["▼ marks a gap of zero, to within rounding."]
    reading = f"The average's gap is {words.at_most(max(history[-1].gap, 0.0))}."
    if measured:
        when = "" if measured[-1] is history[-1] else f" at round {measured[-1].round:,}"
        reading += f" The last iterate's is {words.at_most(measured[-1].last_gap or 0.0)}{when}."
    notes.append("A gap is what the two players together could gain by their best replies.")
    if not measured:
        notes.append("This run was stored without its last iterates.")
    elif not has_orbit(game):
        notes.append(
            "No orbit: it needs an interval, or up to three actions or shares, for each player."
        )
    layout = {"xaxis": round_axis(rounds), "yaxis": log_axis("Gap", bottom, top)}
    figure, title = {"data": traces, "layout": layout}, "Gap of the last iterate and of the average"
    count = len(history[0].orbit.strategies) if history[0].orbit else 0
    height = 0.8 if count > 2 else HEIGHT
    return Chart("gaps", title, figure, reading, tuple(notes), height, wide=count != 2)
