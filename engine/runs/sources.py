"""Where a run can come from: a catalogue id, a game file, an exported result or a link."""

import json
from pathlib import Path
from typing import Any

from ..games.catalogue import find_game
from ..games.files import read_game_file
from ..inputs import InputError, quoted
from .links import read_link
from .spec import CompareSpec, PlaySpec, RunSpec, SolveSpec, read_spec

RESULT_VERSION = 1
LARGEST_RESULT = 32 * 2**20


def open_run(source: str) -> RunSpec:
    """Return the run that a name, path or link describes. A game alone gets default settings."""
    source = source.strip()
    if "://" in source or any(f"{key}=" in source for key in ("game", "custom", "scenario")):
        return read_link(source)
    path = Path(source).expanduser()
    try:
        if path.name == source and not path.suffix and not path.is_file():
            return PlaySpec(game=find_game(source))
        with path.open("rb") as file:
            content = file.read(LARGEST_RESULT + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(source)}: {error.strerror}.") from None
    return read_run_file(content)


def read_run_file(content: bytes) -> RunSpec:
    """Read an exported result, which holds its run under "spec", or else a game file."""
    if len(content) > LARGEST_RESULT:
        raise InputError("The file is too large. A game file may have 1 MB, and a result 32 MB.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        # The reader of game files says what is wrong, and where.
        data = None
    if not isinstance(data, dict) or "spec" not in data:
        return PlaySpec(game=read_game_file(content))
    if data.get("version", 1) != RESULT_VERSION:
        raise InputError(
            f"This result has format version {quoted(data['version'])}, and this release of "
            f"Regret Lab reads version {RESULT_VERSION}. Upgrade to open it."
        )
    return read_spec(data["spec"])


def open_game_run(source: str) -> PlaySpec | SolveSpec:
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
