"""A run as rows, as one JSON object, and as the command that repeats it."""

import shlex
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..domains.points import Points
from .compare_frames import Strategies
from .frames import Frame
from .links import link_fields, write_link
from .play_frames import players
from .slices import result
from .spec import CompareSpec, PlaySpec
from .store import Store

PlayedSpec = PlaySpec | CompareSpec
Row = dict[str, Any]
_NOT_COLUMNS = ("about", "learners", "orbit")


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """A run as far as it has been computed. `history` is the numbers of all those frames."""

    spec: PlayedSpec
    first: Frame
    last: Frame
    history: list[dict[str, Any]]
    seconds: float

    @property
    def reached(self) -> int:
        return int(self.last.numbers["round"])

    @property
    def finished(self) -> bool:
        return self.reached == self.spec.rounds


def read_record(store: Store, key: str) -> Record | None:
    """Return a stored run, or None if it has no frames."""
    spec, status = store.spec(key), store.status(key)
    if not isinstance(spec, PlayedSpec) or status is None:
        return None
    history = store.numbers(key, status.frames)
    first, last = store.frame(key, 0), store.frame(key, len(history) - 1)
    return Record(spec, first, last, history, status.seconds) if first and last else None


def curve_rows(history: list[dict[str, Any]]) -> list[Row]:
    """Return a row for each frame, and in a comparison for each frame and learner."""
    rows = []
    for numbers in history:
        shared = {key: value for key, value in numbers.items() if key not in _NOT_COLUMNS}
        if "learners" in numbers:
            rows += [
                {"round": shared["round"], "learner": name} | own | shared
                for name, own in numbers["learners"].items()
            ]
        else:
            rows.append(shared)
    # A number that only some frames have is still a column of every row.
    columns = dict.fromkeys(key for row in rows for key in row)
    return [columns | row for row in rows]


def distribution_rows(first: Frame, last: Frame, spec: PlayedSpec | None = None) -> list[Row]:
    """Return each player's play so far, or in a comparison each learner's last strategy.

    If the `spec` has a game with labelled actions, each row has its label under "action".
    """
    if "learners" in last.numbers:
        return _strategy_rows(last)
    mixtures = [player.mixture for player in players(first, last)]
    width = max(mixture.points.shape[1] for mixture in mixtures)
    return [
        {"player": player, **_coordinates(point, width), "weight": weight}
        | _label(spec, player, point)
        for player, mixture in zip("xy", mixtures, strict=True)
        for point, weight in zip(mixture.points.tolist(), mixture.weights.tolist(), strict=True)
    ]


def _label(spec: PlayedSpec | None, player: str, point: list[float]) -> Row:
    domains: tuple[Domain, ...] = (
        (spec.game.domain_x, spec.game.domain_y) if isinstance(spec, PlaySpec) else ()
    )
    if not any(isinstance(domain, Points) and domain.labels for domain in domains):
        return {}
    own = domains[player == "y"]
    return {"action": own.names[own.index(np.array(point))] if isinstance(own, Points) else None}


def _strategy_rows(frame: Frame) -> list[Row]:
    shown = Strategies(**frame.arrays)
    axis, densities, positions = shown.axis, shown.densities, shown.positions
    rows, width = [], positions.shape[1]
    for name, density, point in zip(frame.numbers["learners"], densities, positions, strict=True):
        if np.isnan(density).any():
            points, heights = [point.tolist()], [None]
        else:
            points = list(product(axis.tolist(), repeat=density.ndim))
            heights = density.ravel().tolist()
        rows += [
            {"learner": name, **_coordinates(place, width), "density": height}
            for place, height in zip(points, heights, strict=True)
        ]
    return rows


def _coordinates(point: list[float], width: int) -> Row:
    return {f"s{index + 1}": point[index] if index < len(point) else None for index in range(width)}


def exported_result(record: Record, name: str) -> dict[str, Any]:
    """Return what `--json` prints, with the curves. Its "rounds" are those computed so far."""
    summary = result(record.spec, [record.first, record.last], record.seconds)
    heading = {"version": summary["version"], "name": name, "finished": record.finished}
    extras = {"command": command_line(record.spec), "curves": curve_rows(record.history)}
    return heading | summary | {"rounds": record.reached} | extras


def _game_argument(fields: dict[str, str]) -> str:
    """Take the game out of a link's fields. One too large for a link has to come from its file."""
    if fields.pop("large", None):
        return "game.json"
    return fields.pop("game") if "game" in fields else f"custom={fields.pop('custom')}"


def command_line(spec: PlayedSpec) -> str:
    """Return the command that repeats a run. A game of one's own travels packed, as in a link.

    >>> command_line(CompareSpec(scenario="alternating", learners=["greedy"]))
    'regretlab compare alternating --rounds 10000 --seed 0 --learner greedy'
    """
    fields = link_fields(write_link(spec))
    del fields["v"]
    options: list[tuple[str, str]] = []
    if isinstance(spec, CompareSpec):
        subject = fields.pop("scenario")
        fields.pop("learners", None)
        options += [("learner", name) for name in spec.learners]
    else:
        subject = _game_argument(fields)
        for option in ("learner", "rate", "start"):
            # The first form sets both players, so the second is needed whenever they differ.
            x, y = (getattr(spec, f"{option}_{player}") or "default" for player in "xy")
            options += [(option, x)] * (f"{option}_x" in fields) + [(f"{option}-y", y)] * (x != y)
            fields = {key: value for key, value in fields.items() if key[:-2] != option}
    words = ["regretlab", spec.kind, subject]
    for key, value in [*fields.items(), *options]:
        _, is_parameter, parameter = key.partition("set.")
        words += ["--set", f"{parameter}={value}"] if is_parameter else [f"--{key}", value]
    return shlex.join(words)
