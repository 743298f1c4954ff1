"""What playback may ask of a kind of run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.runs.frames import Frame

from ..charts.theme import Chart
from ..controls.questions import Data


class Moment(NamedTuple):
    """A run as it stood at one frame. Figure functions take these four as their arguments."""

    spec: Any  # of the scene's kind
    first: Frame
    frame: Frame
    history: list[dict[str, Any]]  # the numbers of every frame up to and including this one


@dataclass(frozen=True, slots=True)
class View:
    """One tab of charts. `charts` is pure, since what it gives is cached for every viewer."""

    name: str
    label: str
    charts: Callable[[Moment], list[Chart]]


@dataclass(frozen=True, slots=True)
class Scene:
    kind: str  # a spec's `kind`
    path: str  # of the page that plays it
    views: tuple[View, ...]
    # Returns a run's title, or raises `InputError` if the run cannot be played.
    prepare: Callable[[Any], str]
    write_draft: Callable[[Any], Data]  # from a spec to the fields of the page's form
    read_draft: Callable[[Data], Any]  # and back, from whatever was typed in them
    # Headings and sentences that hold for a spec, whatever its frames show.
    facts: Callable[[Any], list[tuple[str, str]]] = lambda spec: []
    # A view's charts without the learners at some places, if this kind of run can hide any.
    charts_without: Callable[[View, Moment, set[int]], list[Chart]] | None = None
