"""Reading, storing and hashing large matrices, against NumPy's and Python's own readers."""

import io
import json
import tracemalloc
from collections.abc import Iterator

import numpy as np

from engine.games.file_contents import read_game_file, read_matrix_file, write_game_file
from engine.games.matrices.reading import read_table
from engine.runs.spec import PlaySpec, read_spec

from .harness import Row, seconds

SIZES = (200, 2000)


def _rows(size: int) -> Iterator[Row]:
    shape = f"{size} × {size}"
    np.savetxt(
        saved := io.BytesIO(), np.random.default_rng(size).normal(size=(size, size)), delimiter=","
    )
    plain = saved.getvalue()
    loadtxt = seconds(lambda: np.loadtxt(io.BytesIO(plain), delimiter=","))
    yield Row(
        f"Read a {shape} CSV file", seconds(lambda: read_matrix_file(plain)), baseline=loadtxt
    )
    lines = plain.replace(b",", b";").replace(b".", b",").splitlines()
    header = b"".join(b";column %d" % index for index in range(size))
    local = b"\r\n".join([header, *(b"row %d;%s" % each for each in enumerate(lines))])
    ours = seconds(lambda: read_matrix_file(local))
    yield Row("The same with labels and decimal commas", ours, baseline=loadtxt)

    spec = PlaySpec(game=read_matrix_file(plain))
    listed = write_game_file(spec.game).encode()
    loads = seconds(lambda: json.loads(listed))
    yield Row(f"Read a {shape} game file", seconds(lambda: read_game_file(listed)), baseline=loads)
    ours = seconds(lambda: read_spec(json.loads(spec.model_dump_json())).key)
    as_lists = seconds(lambda: json.loads(write_game_file(spec.game)), 1)
    yield Row("Store its run, read it back and hash it", ours, baseline=as_lists)

    tracemalloc.start()
    read_matrix_file(plain)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(f"Peak memory to read the {len(plain) / 1e6:.0f} MB of CSV", peak / 1e6, "MB")


def measure() -> Iterator[Row]:
    typed = "Rock 0 -1 1\nPaper 1 0 -1\nScissors -1 1 0"
    yield Row("Read a typed 3 × 3 matrix", seconds(lambda: read_table(typed), 21))
    for size in SIZES:
        yield from _rows(size)
