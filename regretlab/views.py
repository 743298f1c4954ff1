"""Which of the page's charts each kind of result has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from components.charts import compare
from components.charts.canvas import Canvas
from components.charts.cumulative import cumulative_chart
from components.charts.distributions import distribution_chart
from components.charts.payoff import game_chart
from components.charts.replies import replies_chart
from components.charts.sweeps import sweep_charts
from components.charts.sweeps.scales import MEASURES
from components.charts.theme import PLAYER_NAMES, Chart, axis
from components.play.page import SCENE
from components.play.reference_figures import reference_overlays
from components.playback.scenes import Moment
from engine.inputs import InputError
from engine.notebook import Comparison, Game, Run, Score, Solution, Sweep
from engine.proof.objective import Objective
from engine.runs.compare_frames import Strategies, compare_history
from engine.runs.solve import frame_of
from engine.solver.solution import is_closed
from engine.solver.words import describe

Views = dict[str, Callable[[], list[Chart]]]


def views_of(result: object) -> Views:
    """Return a way to draw each view, the usual one first."""
    match result:
        case Run(spec=spec, frames=frames):
            end = Moment(spec, frames[0], frames[-1], [frame.numbers for frame in frames])
            return {view.name: partial(view.charts, end) for view in SCENE.views}
        case Solution():
            return {
                "overview": partial(_equilibrium, result),
                "cumulative": partial(_cumulative, result),
            }
        case Score():
            return {"overview": partial(_replies, result)}
        case Comparison():
            return {"overview": partial(_comparison, result)}
        case Sweep() if result.done:
            return {measure: partial(sweep_charts, result, measure) for measure in MEASURES}
        case Sweep():
            raise InputError("No run of this sweep has finished. Its rows say why.", "result")
        case Game():
            return {"overview": lambda: [game_chart(result)]}
    raise InputError(
        "Give a game, or what play, solve, score, compare or sweep returned, and not "
        f"{type(result).__name__}.",
        "result",
    )


def _as_equilibrium(chart: Chart, solution: Solution, player: int) -> Chart:
    words = describe(solution.game.sides[player].domain, solution.players[player].strategy)
    title = f"{PLAYER_NAMES[player]}: {'equilibrium' if solution.converged else 'best found'}"
    return replace(chart, title=title, reading=f"{words[0].upper()}{words[1:]}.", notes=())


def _equilibrium(solution: Solution) -> list[Chart]:
    """Draw what the page lays over a run. On a line, that needs nothing beneath it."""
    overlays, charts = reference_overlays(solution.game, frame_of(solution), finished=True), []
    for side, mixture in zip(solution.game.sides, (solution.x, solution.y), strict=True):
        canvas = Canvas(side.domain, side.player)
        chart = distribution_chart(canvas, mixture, len(mixture.weights) * 1000)
        over, layout = overlays[chart.name], chart.figure["layout"]
        if canvas.listed:
            figure = {"data": [chart.figure["data"][0] | {"showlegend": False}], "layout": layout}
        elif not canvas.is_line:
            figure = {"data": chart.figure["data"] + over.data, "layout": layout}
        else:
            traces = [trace | {"showlegend": False} for trace in over.data]
            upright = {"yaxis": layout["yaxis"]} | over.layout
            if solution.players[side.player].strategy.shape != "density":
                traces = [trace | {"yaxis": "y"} for trace in traces]
                upright = {"yaxis": axis("Weight", range=over.layout["yaxis3"]["range"])}
            figure = {"data": traces, "layout": {"xaxis": canvas.line_axis()} | upright}
        charts.append(_as_equilibrium(replace(chart, figure=figure), solution, side.player))
    return charts


def _cumulative(solution: Solution) -> list[Chart]:
    charts = []
    for side, mixture in zip(solution.game.sides, (solution.x, solution.y), strict=True):
        chart = cumulative_chart(Canvas(side.domain, side.player), mixture, 1)
        if len(traces := chart.figure["data"]) == 1:
            traces[0]["showlegend"] = False
        charts.append(_as_equilibrium(chart, solution, side.player))
    return charts


def _replies(score: Score) -> list[Chart]:
    value, charts = score.value[0] if is_closed(score.game, *score.value) else None, []
    for side, own in zip(score.game.sides, (score.x, score.y), strict=True):
        if own:
            other = side.opponent
            payoffs = other.sign * Objective(other, own.mixture)(other.domain.mesh().points)
            canvas = Canvas(other.domain, other.player)
            charts.append(replies_chart(canvas, payoffs, own.best_reply, own.attained, value))
    return charts


def _comparison(comparison: Comparison) -> list[Chart]:
    history = compare_history([frame.numbers for frame in comparison.frames])
    if arrays := comparison.frames[-1].arrays:
        return compare.charts(history, Strategies(**arrays))
    return [compare.regret_chart(history), compare.entropy_chart(history)]
