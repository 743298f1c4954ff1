"""The value that a score is held against: known, or else found by the reference solver."""

from contextlib import suppress

from engine.games.files import GameFile
from engine.inputs import InputError
from engine.runs.spec import SolveSpec
from engine.runs.store import result_key

from ..server.context import service, visitor
from .score import Par


def par_of(game: GameFile, viewer: str) -> Par:
    """Return what is known now. The solver runs as a job, for as long as someone keeps asking."""
    known = game.known
    if known and known.value is not None:
        return Par((known.value, known.value), "known")
    if known and known.lower is not None and known.upper is not None:
        return Par((known.lower, known.upper), "no single value")
    spec = SolveSpec(game=game)
    key = result_key(spec)
    status = service().status(key)
    if status is None:
        # A full queue does not hold the match up. The next request asks again.
        with suppress(InputError):
            service().submit(spec, visitor(), listed=False)
    service().watch(key, viewer, visitor())
    if status and status.state == "failed":
        return Par(None, "the solver failed")
    steps = service().numbers(key, status.frames) if status else []
    if not status or not steps:
        return Par(None, "being solved", pending=True)
    lower, upper = steps[-1]["value_lower"], steps[-1]["value_upper"]
    if steps[-1]["converged"]:
        return Par(((lower + upper) / 2,) * 2, "from the solver")
    pending = status.state != "finished"
    return Par((lower, upper), "being solved" if pending else "the solver's bracket", pending)
