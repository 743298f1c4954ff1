"""Where a run can come from: a catalogue id, a game file, a CSV file, a result or a link."""

import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from ..games.catalogue import catalogue, find_game
from ..games.files import game_in_file, read_matrix_file
from ..games.json_files import LARGEST_MATRIX_FILE, read_json
from ..inputs import InputError, quoted
from .links import read_link
from .spec import SCENARIO_NAMES, CompareSpec, PlaySpec, RunSpec, ScoreSpec, SolveSpec, read_spec

RESULT_VERSION = 1
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def _is_file(source: str) -> bool:
    try:
        return Path(source).expanduser().is_file()
    except OSError:  # A link can be longer than any file's name.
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
    if _is_name(source, catalogue()):
        return PlaySpec(game=find_game(source))
    try:
        with Path(source).expanduser().open("rb") as file:
            content = file.read(LARGEST_MATRIX_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(source)}: {error.strerror}.") from None
    return read_run_file(content, Path(source).name)


def read_run_file(content: bytes, name: str = "") -> RunSpec:
    """Read a matrix if the file's name says so, else an exported result or a game file."""
    file = Path(name)
    if file.suffix.lower() in TABLE_SUFFIXES and not re.match(rb'\W*\{\s*"', content[:200]):
        return PlaySpec(game=read_matrix_file(content, file.stem))
    data = read_json(content)
    if not isinstance(data, dict) or "spec" not in data:
        return PlaySpec(game=game_in_file(data, len(content)))
    if data.get("version", 1) != RESULT_VERSION:
        raise InputError(
            f"This result has format version {quoted(data['version'])}, and this release of "
            f"Regret Lab reads version {RESULT_VERSION}. Upgrade to open it."
        )
    return read_spec(data["spec"])


def open_game_run(source: str) -> PlaySpec | SolveSpec | ScoreSpec:
    opened = open_run(source)
    if isinstance(opened, CompareSpec):
        raise InputError("That holds a comparison of learners, not a game. Use 'compare'.")
    return opened


def given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def game_run(kind: str, source: str, assignments: list[str], **options: object) -> RunSpec:
    """Return a source's run with other options, and parameters set by NAME=VALUE."""
    opened, values = open_game_run(source), {}
    for assignment in assignments:
        name, equals, values[name] = assignment.partition("=")
        if not equals:
            raise InputError(f"Write {quoted(assignment)} as NAME=VALUE.")
    kept = dict(opened) if opened.kind == kind else {"kind": kind}
    return read_spec(kept | given(**options) | {"game": opened.game.with_parameters(values)})


def compare_run(source: str, **options: object) -> RunSpec:
    """Return the comparison of a scenario, an exported result or a link, with other options."""
    if _is_name(source, SCENARIO_NAMES):
        return read_spec({"kind": "compare", "scenario": source} | given(**options))
    opened = open_run(source)
    if not isinstance(opened, CompareSpec):
        raise InputError("That holds a game, not a comparison of learners. Use 'play' or 'solve'.")
    return read_spec(dict(opened) | given(**options))
