"""A run in a few words, for lists, legends, reports and file names."""

from engine.comparison.scenarios import SCENARIOS
from engine.learners.registry import find_learner
from engine.runs.exports import PlayedSpec
from engine.runs.paper import paper_figures
from engine.runs.spec import CompareSpec
from engine.schedules import short_rate

from ..charts.compare import label


def title_of(spec: PlayedSpec) -> str:
    if isinstance(spec, CompareSpec):
        return SCENARIOS[spec.scenario].title
    return " ".join(spec.game.title.split()) or "Custom game"


def _of_both(x: str, y: str) -> str:
    return x if x == y else f"{x} vs {y}"


def learners_of(spec: PlayedSpec) -> str:
    if isinstance(spec, CompareSpec):
        return ", ".join(map(label, spec.learners))
    return _of_both(label(spec.learner_x), label(spec.learner_y))


def details_of(spec: PlayedSpec) -> list[str]:
    """Return what else tells runs of one game apart, leaving out settings at their defaults."""
    if isinstance(spec, CompareSpec):
        parts = [f"n = {spec.dimension}", f"{spec.repetitions:,} repetitions"]
        parts += [f"rate {spec.rate}"] * (spec.rate != "paper")
    else:
        chosen = (spec.learner_x, spec.rate_x), (spec.learner_y, spec.rate_y)
        used = [short_rate(rate) for name, rate in chosen if find_learner(name).uses_rate] or [
            "default"
        ]
        rates = _of_both(used[0], used[-1])
        starts = _of_both(spec.start_x or "default", spec.start_y or "default")
        # Games that people type mostly share one title, and only catalogue games have a story.
        parts = [spec.game.summary] * (not spec.game.story)
        parts += [f"{name} = {value:.12g}" for name, value in spec.game.parameters.items()]
        parts += [f"rate {rates}"] * (rates != "default")
        parts += [f"start {starts}"] * (starts != "default")
        parts += [f"{spec.feedback} feedback"] * (spec.feedback != "sampled")
        parts += [f"{spec.updates} updates"] * (spec.updates != "simultaneous")
        parts += [f"{spec.average} average"] * (spec.average != "uniform")
    return [*parts, *[f"mesh {spec.mesh}"] * bool(spec.mesh), f"seed {spec.seed}"]


def subtitle_of(spec: PlayedSpec) -> str:
    """Return the line that says whose numbers the charts under a title show."""
    return " · ".join([learners_of(spec), *details_of(spec)])


def figures_of(spec: PlayedSpec) -> str:
    """Name the figures of the paper that a run reproduces, if there are any."""
    numbers = [number[0] for number, figure in paper_figures().items() if figure.spec == spec]
    if not numbers:
        return ""
    return f"Figure{'s' * (len(numbers) > 1)} {' and '.join(numbers)} of the paper"
