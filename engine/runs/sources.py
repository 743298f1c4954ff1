"""Where a run can come from: a catalogue id, a game file, a CSV file, a result or a link."""

import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from ..games.catalogue import find_game, game_ids
from ..games.file_contents import game_in_file, read_matrix_file
from ..games.files import plain_name
from ..games.json_files import LARGEST_MATRIX_FILE, read_json
from ..inputs import InputError, quoted, validated
from .axes import SWEPT, Axis
from .links import read_link
from .spec import (
    SCENARIO_NAMES,
    CompareSpec,
    PlaySpec,
    RunSpec,
    ScoreSpec,
    SolveSpec,
    SweepSpec,
    read_spec,
)

RESULT_VERSION = 1
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def _is_file(source: str) -> bool:
    try:
        return Path(source).expanduser().is_file()
    except (OSError, RuntimeError):  # A link is too long for a name, or no user is called ~so.
        return False


def _is_link(source: str) -> bool:
    fields = any(f"{key}=" in source for key in ("game", "custom", "large", "scenario"))
    return ("://" in source or fields) and not _is_file(source)


def _is_name(source: str, names: Container[str]) -> bool:
    """A known name means the same in every folder. A file called g2 is ./g2."""
    bare = Path(source).name == source and not Path(source).suffix
    return source in names or (bare and not _is_link(source) and not _is_file(source))


def open_run(source: str) -> RunSpec:
    """Return the run that a name, path or link describes. A game alone gets default settings."""
    source = source.strip()
    if _is_link(source):
        return read_link(source)
    if re.search(r"[*^+]|\w\(", source) and "x" in source and not _is_file(source):
        raise InputError(
            f"{quoted(source)} looks like a formula, and no file has that name. A formula needs "
            "its domains too: write a game file, or use game_from_formula in Python."
        )
    if _is_name(source, game_ids()):
        return PlaySpec(game=find_game(source))
    try:
        with Path(source).expanduser().open("rb") as file:
            content = file.read(LARGEST_MATRIX_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(source)}: {error.strerror}.") from None
    except RuntimeError:
        raise InputError(f"Cannot read {quoted(source)}: there is no such user.") from None
    return read_run_file(content, Path(source).name)


def read_run_file(content: bytes, name: str = "") -> RunSpec:
    """Read a matrix if the file's name says so, else an exported result or a game file."""
    return read_named_run(content, name)[0]


def read_named_run(content: bytes, name: str) -> tuple[RunSpec, str]:
    """Return a file's run, and the name that it was exported under, if any."""
    file = Path(name)
    if file.suffix.lower() in TABLE_SUFFIXES and not re.match(rb'\W*\{\s*"', content[:200]):
        return PlaySpec(game=read_matrix_file(content, file.stem)), ""
    data = read_json(content)
    if not isinstance(data, dict) or "spec" not in data:
        return PlaySpec(game=game_in_file(data, len(content))), ""
    if data.get("version", 1) != RESULT_VERSION:
        raise InputError(
            f"This result has format version {quoted(data['version'])}, and this release of "
            f"Regret Lab reads version {RESULT_VERSION}. Upgrade to open it."
        )
    return read_spec(data["spec"]), data["name"] if isinstance(data.get("name"), str) else ""


def run_of_game(opened: RunSpec) -> PlaySpec | SolveSpec | ScoreSpec:
    """Return a run that has a game. Of a sweep, that is the run which it varies."""
    if isinstance(opened, CompareSpec):
        raise InputError("That holds a comparison of learners, not a game. Use 'compare'.")
    return opened.run if isinstance(opened, SweepSpec) else opened


def given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def play_fields(**options: object) -> dict[str, Any]:
    """Return a `PlaySpec`'s fields for the options that were given.

    >>> play_fields(learner="rm", rate=None, rate_y=1)
    {'rate_y': 1, 'learner_x': 'rm', 'learner_y': 'rm'}
    """
    fields = given(**options)
    for name in (name for name in ("learner", "rate", "start") if name in fields):
        both = fields[f"{name}_x"] = fields.pop(name)
        fields.setdefault(f"{name}_y", both)
    return fields


def assigned(assignments: list[str], form: str = "NAME=VALUE") -> dict[str, str]:
    """Read options such as `--set a=1`. A parameter's last value counts, as any option's does."""
    values: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"Write {quoted(assignment)} as {form}.")
        if form != "NAME=VALUE" and name in values:
            raise InputError(f"{quoted(name)} is varied twice.")
        values[name] = value
    return values


def changed_run(
    kind: str, opened: RunSpec, parameters: Mapping[str, object], **options: object
) -> RunSpec:
    """Return a run of the same game, with other options and parameters."""
    run = run_of_game(opened)
    kept = dict(run) if run.kind == kind else {"kind": kind}
    return read_spec(kept | given(**options) | {"game": run.game.with_parameters(parameters)})


def game_run(kind: str, source: str, assignments: list[str], **options: object) -> RunSpec:
    """Return a source's run with other options, and parameters set by NAME=VALUE."""
    return changed_run(kind, open_run(source), assigned(assignments), **options)


def sweep_run(
    opened: RunSpec,
    vary: Mapping[str, object],
    solve: bool,
    parameters: Mapping[str, object],
    **options: object,
) -> SweepSpec:
    """Return a sweep of a run. One that was opened keeps its values, unless others are given."""
    chosen = given(**options)
    if isinstance(opened, SweepSpec):
        vary = vary or {axis.name: _values(axis, chosen, parameters) for axis in opened.vary}
        solve = solve or (opened.run.kind == "solve" and not chosen)
    if solve and chosen:
        name = next(iter(chosen))
        raise InputError(f"The solver has no {quoted(name)}: that is a setting of self-play.", name)
    run = changed_run("solve" if solve else "play", opened, parameters, **play_fields(**chosen))
    spec: SweepSpec = validated(SweepSpec, {"run": run, "vary": vary})
    # Player 2's own learner or rate holds while player 1's varies.
    varied = {axis.setting for axis in spec.vary}
    held = {
        f"run.{own}": [chosen[own]]
        for name, own in (("learner", "learner_y"), ("rate", "rate_y"))
        if name in varied and own in chosen and own not in varied
    }
    return validated(SweepSpec, {"run": run, "vary": {**vary, **held}}) if held else spec


def _values(axis: Axis, options: Mapping[str, object], parameters: Mapping[str, object]) -> object:
    """An option or a parameter that is given takes the place of an opened sweep's values."""
    if axis.setting in SWEPT:
        fixed, name = options, axis.setting.removesuffix("_x")
    else:
        fixed = {plain_name(name): value for name, value in parameters.items()}
        name = axis.name.removeprefix("set.")
    return [fixed[name]] if name in fixed else axis.values


def compare_run(source: str, **options: object) -> RunSpec:
    """Return the comparison of a scenario, an exported result or a link, with other options."""
    if _is_name(source, SCENARIO_NAMES):
        return read_spec({"kind": "compare", "scenario": source} | given(**options))
    opened = open_run(source)
    if not isinstance(opened, CompareSpec):
        raise InputError("That holds a game, not a comparison of learners. Use 'play' or 'solve'.")
    return read_spec(dict(opened) | given(**options))
