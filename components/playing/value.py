"""The value that a score is held against: known, or else found by the reference solver."""

from contextlib import suppress
from dataclasses import dataclass

from engine.games.files import GameFile
from engine.games.game import Game
from engine.inputs import InputError
from engine.runs.solve import strategies
from engine.runs.spec import SolveSpec
from engine.runs.store import Status, result_key
from engine.types import Mixture

from ..charts import words
from ..server.context import service, visitor


@dataclass(frozen=True, slots=True)
class GameValue:
    """The game's value lies between `ends`, which are equal if it is known."""

    ends: tuple[float, float] | None
    source: str
    pending: bool = False

    def written(self, game: Game) -> str:
        if self.ends is None:
            return "…"
        lower, upper = self.ends
        if lower == upper:
            return words.payoff(lower, game.spread)
        return " to ".join(words.bracket(lower, upper, game.spread))


def _solving(game: GameFile, viewer: str) -> tuple[str, Status | None]:
    """The solver runs as a job, for as long as someone keeps asking."""
    spec = SolveSpec(game=game)
    key = result_key(spec)
    status = service().status(key)
    if status is None:
        # A full queue does not hold the match up. The next request asks again.
        with suppress(InputError):
            service().submit(spec, visitor(), listed=False)
    service().watch(key, viewer, visitor())
    return key, status


def game_value_of(game: GameFile, viewer: str) -> GameValue:
    """Return what is known now."""
    known = game.known
    if known and known.value is not None:
        return GameValue((known.value, known.value), "known")
    if known and known.lower is not None and known.upper is not None:
        return GameValue((known.lower, known.upper), "no single value")
    key, status = _solving(game, viewer)
    if status and status.state == "failed":
        return GameValue(None, "the solver failed")
    steps = service().numbers(key, status.frames) if status else []
    if not status or not steps:
        return GameValue(None, "being solved", pending=True)
    lower, upper = steps[-1]["value_lower"], steps[-1]["value_upper"]
    source = "proved" if steps[-1].get("proved") else "from the solver"
    if steps[-1]["converged"]:
        return GameValue(((lower + upper) / 2,) * 2, source)
    pending = status.state != "finished"
    return GameValue((lower, upper), "being solved" if pending else source, pending)


def equilibrium_of(game: GameFile, viewer: str) -> tuple[list[Mixture], bool]:
    """Return both players' strategies once the solver has ended, and whether it is still going."""
    key, status = _solving(game, viewer)
    if status is None or status.state != "finished":
        return [], status is None or status.state != "failed"
    frame = service().frame(key, status.frames - 1)
    return ([each.mixture for each in strategies(frame.arrays)], False) if frame else ([], True)
