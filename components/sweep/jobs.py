"""Starting a sweep and following it. assets/js/sweep/page.js asks these questions."""

from typing import Annotated

from dash import Dash
from pydantic import Field

from engine.inputs import Input, InputError, one_of
from engine.runs.links import write_link
from engine.runs.lists import saved_name
from engine.runs.spec import PlaySpec, SweepSpec
from engine.runs.store import Status
from engine.sweeps.points import MEASURES
from engine.sweeps.sweep import Sweep, read_sweep

from ..charts.sweeps import sweep_charts
from ..charts.sweeps.scales import in_words, name_of
from ..controls.boards import board_data
from ..controls.questions import Data, answer
from ..playback.frames import Claim
from ..playback.naming import details_of, learners_of
from ..server.context import cached, service, visitor
from .form import SweepDraft, read_draft

GONE = "This server no longer has the sweep. Press Run to compute it again."
Measure = Annotated[str, one_of("measure", *MEASURES)]


class Following(Claim):
    measure: Measure = "gap"
    shown: str = ""  # the version of the charts that the page has


class PointAddress(Input):
    key: str
    index: Annotated[int, Field(ge=0)]


def stored_sweep(key: str) -> Sweep:
    if (sweep := read_sweep(service(), key)) is None:
        raise InputError(GONE)
    return sweep


def submit(spec: SweepSpec, listed: bool = True) -> Data:
    """Return the `Run` of assets/js/shell/types.d.ts. A sweep has no rounds to play back."""
    key = service().submit(spec, visitor(), listed=listed)
    name = saved_name(service().database, visitor(), key)
    return {
        "key": key,
        "kind": spec.kind,
        "link": write_link(spec),
        "title": spec.game.title,
        "name": name,
        "subtitle": " · ".join(_details(spec)),
        "saved": bool(name),
        "facts": [],
        "views": list(MEASURES) if isinstance(spec.run, PlaySpec) else [],
        "rounds": [],
    }


def _details(spec: SweepSpec) -> list[str]:
    """Say what is varied, and then what is held."""
    run, varied = spec.run, [name_of(axis.name) for axis in spec.vary]
    if isinstance(run, PlaySpec):
        held = [f"{run.rounds:,} rounds", *details_of(run)]
        held[:0] = [learners_of(run)] * (not any(name.startswith("learner") for name in varied))
    else:
        held = [
            "solved",
            *(f"{name} = {value:.12g}" for name, value in run.game.parameters.items()),
        ]
    settings = {name.partition("_")[0] if name[-2:] in ("_x", "_y") else name for name in varied}
    kept = (part for part in held if part != run.game.summary or not run.game.payoff)
    return [spec.summary, *(part for part in kept if not {*varied, *settings} & {*part.split()})]


def run_address(spec: SweepSpec, index: int) -> str:
    """Return where one run is played. The solver's answer is laid over a run of its game."""
    run = spec.point(index)
    return f"/?{write_link(run if isinstance(run, PlaySpec) else PlaySpec(game=run.game))}"


def _paint(key: str, measure: str) -> Data:
    sweep, trouble = stored_sweep(key), ""
    if failed := sweep.failed:
        where = in_words(sweep.spec, sweep.spec.settings(failed[0].index))
        count = "One run failed" if len(failed) == 1 else f"{len(failed):,} runs failed, the first"
        trouble = f"{count}{f' with {where}' * bool(where)}. {failed[0].error}"
    return {"charts": board_data(sweep_charts(sweep, measure)), "trouble": trouble}


def _standing(status: Status, size: int) -> Data:
    state = "running" if status.state == "stopped" else status.state
    runs = f"{status.frames:,} of {size:,} run{'s' * (size > 1)}"
    words = f"{runs}, {status.seconds:,.1f} s of computing" if state == "finished" else runs
    return {"state": state.capitalize(), "words": status.error or words, "done": status.progress}


def register(app: Dash) -> None:
    @answer(app, "sweep-launch", SweepDraft)
    def launch(draft: SweepDraft) -> Data:
        spec = read_draft(draft)
        try:
            return submit(spec)
        except InputError as error:
            raise InputError(str(error), "rows") from None

    @answer(app, "sweep", Following)
    def follow(asked: Following) -> Data:
        """Answer with the sweep's state, and with its charts if they have changed."""
        service().watch(asked.key, asked.viewer, visitor())
        spec, status = service().spec(asked.key), service().status(asked.key)
        if status is None or not isinstance(spec, SweepSpec):
            return {"state": "Failed", "words": GONE, "done": 0}
        version, standing = (
            f"{asked.key}/{status.frames}/{asked.measure}",
            _standing(status, spec.size),
        )
        if version == asked.shown:
            return standing
        painted = cached(f"sweep/{version}", lambda: _paint(asked.key, asked.measure))
        return standing | painted | {"shown": version}

    @answer(app, "sweep-point", PointAddress)
    def locate(asked: PointAddress) -> str:
        spec = service().spec(asked.key)
        if not isinstance(spec, SweepSpec) or asked.index >= spec.size:
            raise InputError(GONE)
        return run_address(spec, asked.index)
