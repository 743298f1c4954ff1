"""Run every benchmark, or those named: `python -m benchmarks [NAME]...`."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

from .harness import Row

SUPPORT = {"__main__", "baselines", "browsers", "harness", "viewers", "workloads"}


def table_line(row: Row) -> str:
    baseline = "" if row.baseline is None else f"{row.baseline:.3g} {row.unit}"
    ratio = "" if row.ratio is None else f"{row.ratio:,.{0 if row.ratio >= 10 else 1}f}×"
    targets = [f"≥ {row.least_ratio:g}×"] if row.least_ratio else []
    targets += [] if row.at_most is None else [f"≤ {row.at_most:g} {row.unit}"]
    target = ", ".join(targets) + ("" if row.met else " **missed**")
    return f"| {row.name} | {row.figure:.3g} {row.unit} | {baseline} | {ratio} | {target} |"


def main() -> int:
    # Ratios compare one thread with one thread, so this comes before NumPy is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [module.name for module in modules if module.name not in SUPPORT]
    if unknown := set(sys.argv[1:]) - set(known):
        print(f"No benchmark is named {unknown.pop()}. Choose from: {', '.join(known)}.")
        return 2
    missed = 0
    for name in sys.argv[1:] or known:
        print(f"\n### {name}\n\n| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
        for row in importlib.import_module(f"benchmarks.{name}").measure():
            print(table_line(row), flush=True)
            missed += not row.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
