"""The charts of a sweep, chosen by what it varies. A point's `customdata` is its run's number."""

from engine.runs.spec import PlaySpec
from engine.sweeps.bands import over_seeds
from engine.sweeps.sweep import Sweep

from ..theme import Chart
from .curves import curves_chart
from .ends import end_chart
from .maps import map_charts
from .scales import parameters_of
from .value import value_charts


def sweep_charts(sweep: Sweep, measure: str = "gap") -> list[Chart]:
    """Draw the runs that have finished, on axes that have room for all of them."""
    if not sweep.done:
        return []
    parameters, charts = parameters_of(sweep.spec), []
    if len(parameters) > 1:
        return map_charts(sweep, parameters, measure)
    if parameters:
        charts += value_charts(sweep, parameters[0])
    if isinstance(sweep.spec.run, PlaySpec):
        bands = over_seeds(sweep.spec, sweep.done, measure)
        charts += [curves_chart(sweep.spec, bands, measure), end_chart(sweep.spec, bands, measure)]
    return charts
