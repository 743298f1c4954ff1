"""Many runs of one game, with some values varied."""

from collections.abc import Iterator, Mapping
from typing import Any

from .. import digits
from ..inputs import InputError
from ..learners.base import Learner
from ..learners.registry import lending
from ..progress import progress_bar
from ..runs.sources import run_of_game, sweep_run
from ..runs.spec import PlaySpec, SweepSpec
from ..sweeps import sweep as sweeps
from ..sweeps.bands import over_seeds
from ..sweeps.cores import Interrupted, compute_sweep
from .arguments import GameLike, by_name, check_names, entry, opened
from .playing import OPTIONS
from .views import Columns, Facts, Shown, columns


class Sweep(Shown, sweeps.Sweep):
    """Every run of a sweep: `rows` or `table`, and for self-play `curves` and `slopes`."""

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    @property
    def table(self) -> Columns:
        """Return `rows` as a list for each column."""
        return columns(self.rows)

    @property
    def curves(self) -> Columns:
        """Return the gaps and the regrets of each run, at every frame."""
        return columns(self.curve_rows())

    @property
    def slopes(self) -> Columns:
        """Return a row for each curve: the last gap's quantiles over the seeds, and its slope."""
        return columns(
            [
                band.settings
                | {"seeds": len(band.points), "gap": float(band.median[-1])}
                | {"gap_10": float(band.low[-1]), "gap_90": float(band.high[-1])}
                | {"slope": band.slope}
                for band in over_seeds(self.spec, self.done)
            ]
        )

    def _line(self) -> str:
        return f"of {self.spec.summary}: {self._facts()['Runs']}"

    def _facts(self) -> Facts:
        runs = f"{len(self.done):,} of {self.spec.size:,} done"
        if self.failed:
            runs += f", {len(self.failed):,} failed ({str(self.failed[0].error)[:100]})"
        return {"Game": self.spec.game.title, "Varied": self.spec.summary, "Runs": runs}

    def _listed(self) -> Columns:
        table = self.table
        for name, way in (("value_lower", digits.DOWN), ("value_upper", digits.UP)):
            table[name] = [one and digits.figure(one, 7, 0, way) for one in table.get(name, ())]
        return {name: cells for name, cells in table.items() if name != "error" or self.failed}


@entry
def sweep(
    game: GameLike,
    vary: Mapping[str, Any] | None = None,
    *,
    solve: bool = False,
    workers: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Sweep:
    """Play or solve a game for every combination of some values, on all cores.

    `vary` maps a parameter, "seed", "learner", "rate" or "rounds" to its values, or to text such
    as "0:1:11". The keywords are those of `play`, and one that is a list, a range or an array is
    varied too. Each run equals the same run made alone, and one that fails leaves an "error" in
    its row. An interrupt is raised as usual, with the runs that had finished as its `sweep`.

    >>> game = {"payoff": "x*y + a", "parameters": {"a": 0}}
    >>> game["domain_x"] = game["domain_y"] = {"kind": "box", "bounds": [[-1, 1]]}
    >>> [round(row["value_upper"], 6) for row in sweep(game, a=[1, 2], solve=True, workers=1)]
    [1.0, 2.0]
    """
    if not isinstance(vary, Mapping | None):
        raise InputError('Give names with their values, such as {"seed": range(10)}.', "vary")
    source, axes, lent = opened(game), dict(vary or {}), dict[str, Learner]()
    file = run_of_game(source).game
    check_names(file, options, OPTIONS)
    for name in (name for name in list(options) if not name.startswith("start")):
        # An array or a series has dimensions, and a tuple is one rate.
        if isinstance(options[name], list | range) or getattr(options[name], "ndim", 0) > 0:
            if name in axes:
                raise InputError("It is varied twice.", name)
            axes[name] = options.pop(name)
    for name, values in axes.items():
        if isinstance(values, list | tuple):
            axes[name] = [by_name(value, lent) for value in values]
    fixed = {name: by_name(options.pop(name), lent) for name in OPTIONS if name in options}
    if not isinstance(source, SweepSpec):
        source = PlaySpec(game=file)
    with lending(lent), progress_bar("Sweeping", progress) as show:
        spec = sweep_run(source, axes, solve, options, **fixed)
        try:
            # Another process would have to compile someone's own learner, and might not be able to.
            done = compute_sweep(spec, 1 if lent else workers, show)
        except Interrupted as stop:
            stop.sweep = Sweep(spec, stop.sweep.points, stop.sweep.seconds)
            raise
    return Sweep(spec, done.points, done.seconds)
