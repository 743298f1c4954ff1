"""What a visitor may ask of the server. Each refusal says what to do instead."""

from sqlite3 import Connection

from ..inputs import InputError
from ..runs.database import Database, DiskFullError
from ..runs.spec import CompareSpec, PlaySpec, RunSpec, ScoreSpec, SolveSpec, SweepSpec
from .queue import ACTIVE
from .settings import MEGABYTE, Settings

# Browsers that keep no cookie are told apart only by address, so one guest may be a whole class.
GUEST = "guest:"


def is_guest(visitor: str) -> bool:
    return visitor.startswith(GUEST)


def check_size(spec: RunSpec, settings: Settings) -> None:
    if isinstance(spec, SweepSpec):
        spec = _as_one_run(spec)
    if isinstance(spec, SolveSpec | ScoreSpec):
        return
    elsewhere = "The command line on your own machine has no such limit."
    if spec.rounds > settings.max_rounds:
        limit = f"{settings.max_rounds:,} rounds, in one run or in a whole sweep"
        raise InputError(f"This server runs at most {limit}. {elsewhere}", "rounds")
    if _most_nodes(spec) > settings.max_mesh:
        limit = f"{settings.max_mesh:,} nodes"
        raise InputError(f"This server allows a mesh of at most {limit}. {elsewhere}", "mesh")


def _as_one_run(sweep: SweepSpec) -> PlaySpec | SolveSpec:
    """Return a run with as many rounds as a whole sweep, on its largest mesh."""
    if not isinstance(sweep.run, PlaySpec):
        return sweep.run
    varied = {axis.setting: axis.values for axis in sweep.vary}
    rounds = [int(count) for count in varied.get("rounds", [sweep.run.rounds])]
    mesh = max(map(int, varied["mesh"])) if "mesh" in varied else sweep.run.mesh
    total = sum(rounds) * sweep.size // len(rounds)
    return sweep.run.model_copy(update={"rounds": total, "mesh": mesh})


def _most_nodes(spec: PlaySpec | CompareSpec) -> int:
    """A finite domain is its own mesh, whatever size is asked for."""
    asked = spec.mesh or 0
    if isinstance(spec, CompareSpec):
        return asked
    domains = spec.game.domain_x, spec.game.domain_y
    return max(asked if domain.actions is None else len(domain.actions) for domain in domains)


def check_disk(database: Database, settings: Settings) -> None:
    if database.free_bytes() < settings.min_free_mb * MEGABYTE:
        raise DiskFullError


def check_queue(store: Connection, visitor: str, settings: Settings) -> None:
    query = f"SELECT count(*), total(owner = ?) FROM results WHERE {ACTIVE}"
    everyone, own = store.execute(query, (visitor,)).fetchone()
    allowed = settings.max_active_runs
    if is_guest(visitor):
        allowed = max(allowed, settings.max_queue // 4)
    if own >= allowed:
        raise InputError(
            f"You have {own:,.0f} unfinished runs, which is this server's limit. Wait for one to "
            "finish, or delete one on the Runs page."
        )
    if everyone >= settings.max_queue:
        raise InputError(f"The server is busy with {everyone:,} runs. Try again in a minute.")


def check_saved(store: Connection, visitor: str, settings: Settings) -> None:
    """Refuse, in the transaction that has just saved a run, if that passed a quota."""
    query = "SELECT count(name) FROM entries WHERE visitor = ?"
    if store.execute(query, (visitor,)).fetchone()[0] > settings.max_saved_runs:
        raise InputError(
            f"You can keep {settings.max_saved_runs:,} saved runs here. To save another, export "
            "one and delete it on the Runs page."
        )
    query = "SELECT total(bytes + spec_bytes) FROM results WHERE key IN saved"
    if store.execute(query).fetchone()[0] > settings.max_saved_mb * MEGABYTE:
        raise InputError(
            f"This server's {settings.max_saved_mb:g} MB for saved runs is used up. Export and "
            "delete some on the Runs page, or ask whoever runs it to raise REGRETLAB_MAX_SAVED_MB."
        )
