"""The files that a run can be exported as, and their names."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from engine.games.file_contents import write_game_file
from engine.runs.exports import Record, curve_rows, distribution_rows, exported_result
from engine.runs.play_frames import play_about, play_history
from engine.runs.spec import PlaySpec

from ..report.tables import write_rows


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    hint: str
    write: Callable[[Record, str], bytes]  # from a run and its name


def file_stem(name: str) -> str:
    """Keep only a name's letters and digits, which mean nothing to a shell or a file system.

    >>> file_stem("=<b>Déjà vu</b> ../1"), file_stem("--")
    ('b-déjà-vu-b-1', 'run')
    """
    return "-".join(re.findall(r"[^\W_]+", name.lower()))[:50].rstrip("-") or "run"


def is_proved(record: Record) -> bool | None:
    """Say whether a run's brackets are proved, or None if it has no brackets."""
    if not isinstance(record.spec, PlaySpec):
        return None
    return play_about(play_history(record.history[:1])).proved


def _curves(record: Record, name: str) -> bytes:
    proof = {} if (proved := is_proved(record)) is None else {"proved": str(proved).lower()}
    return write_rows([row | proof for row in curve_rows(record.history)])


def _result(record: Record, name: str) -> bytes:
    return json.dumps(exported_result(record, name), allow_nan=False).encode()


def _game(record: Record, name: str) -> bytes:
    assert isinstance(record.spec, PlaySpec)
    return write_game_file(record.spec.game).encode()


_EVERY_RUN = {
    "curves.csv": Format(
        "Curves (CSV)",
        "Regret and the other numbers, frame by frame",
        _curves,
    ),
    "distributions.csv": Format(
        "Distributions (CSV)",
        "Where the learners play, point by point",
        lambda record, name: write_rows(distribution_rows(record.first, record.last, record.spec)),
    ),
    "result.json": Format("Result (JSON)", "The whole run, which can be imported again", _result),
}
# By a spec's kind, and then by the end of the file's name.
DATA_FILES = {
    "play": _EVERY_RUN | {"game.json": Format("Game file (JSON)", "The game alone", _game)},
    "compare": _EVERY_RUN,
}
