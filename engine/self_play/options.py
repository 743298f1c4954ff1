"""How a game is played."""

from dataclasses import dataclass

from .orbits import TRACED_ROUNDS

# Round t weighs t to the power of a name's place here.
AVERAGES = ("uniform", "linear", "quadratic")


@dataclass(frozen=True, slots=True)
class Options:
    """Pairs are x's, then y's. Each value is spelt as in a `PlaySpec`."""

    rates: tuple[str, str] = ("default", "default")
    starts: tuple[str | None, str | None] = (None, None)
    seed: int = 0
    feedback: str = "sampled"
    updates: str = "simultaneous"
    average: str = "uniform"
    mesh: int | None = None
    traced: int = TRACED_ROUNDS  # how many rounds an orbit has one by one
