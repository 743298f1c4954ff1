"""The `regretlab` commands. Each imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer(
    help="Watch two no-regret learners find the equilibrium of a zero-sum game.\n\n"
    "Try `regretlab play g2`. In each command's help, [square brackets] give the default.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

# Values stay text here: the engine reads them, exactly as it reads the page's fields.
Text = str | None
GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="An id from `regretlab games`, a game file, a matrix as CSV, an exported result, "
        "or a shared link in quotes.",
    ),
]
Seed = Annotated[Text, typer.Option(metavar="S", help="Seed of the random numbers [0].")]
Mesh = Annotated[
    Text,
    typer.Option(metavar="N", help="Least number of points (nodes) that a strategy is held on."),
]
Parameters = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Set a parameter of the payoff. Repeat for several."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
LEARNERS = (
    "entropy (hedge), norm:RHO, optimistic (omwu), greedy (fictitious-play), ftpl, rm, rm+, prm+, "
    "gp (gda), ogd, ogda, extragradient, ftal, ons or ewoo"
)
RATES = "Step size: default, paper, a constant, or SCALE,EXPONENT for SCALE/t^EXPONENT"


def _text(metavar: str, help: str) -> object:
    return Annotated[Text, typer.Option(metavar=metavar, help=help)]


SELF_PLAY_OPTIONS = {
    "rounds": _text("N", "Rounds to play [100000]."),
    "seed": Seed,
    "learner": _text("L", f"Both players' learning rule: {LEARNERS} [entropy]."),
    "learner_y": _text("L", "Another learner for player 2."),
    "rate": _text("R", f"{RATES} [default]."),
    "rate_y": _text("R", "Another rate for player 2."),
    "feedback": _text(
        "F",
        "What a player is told: every action's reward against the opponent's drawn action "
        "(sampled) or whole strategy (expected), or only its own payoff (bandit) [sampled].",
    ),
    "updates": _text(
        "U",
        "simultaneous, or alternating, where x learns first and y then sees its new play "
        "[simultaneous].",
    ),
    "average": _text(
        "A",
        "How much round t counts in the average play: 1 (uniform), t (linear) or t^2 "
        "(quadratic) [uniform].",
    ),
    "start": _text(
        "POINT", "Where play begins: a point, or the probabilities of a matrix's actions."
    ),
    "start_y": _text("POINT", "Another start for player 2."),
    "mesh": Mesh,
}


def with_self_play_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads options off a signature, so list them there in place of `**options`."""
    *own, _ = signature(command).parameters.values()
    shared = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in SELF_PLAY_OPTIONS.items()
    ]
    # In the help they stand after the command's subject, and before its `*`.
    ordered = sorted(shared + own, key=lambda parameter: parameter.kind)
    command.__signature__ = Signature(ordered)  # type: ignore[attr-defined]
    return command


@commands.command()
@with_self_play_options
def play(
    game: GameArgument, *, parameters: Parameters = None, as_json: Json = False, **options: Text
) -> None:
    """Let two learners play a game, and bound its value."""
    from engine.runs.sources import game_run, play_fields

    from .terminal.running import run

    run(game_run("play", game, parameters or [], **play_fields(**options)), as_json)


@commands.command()
@with_self_play_options
def sweep(
    game: GameArgument,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUES", help="What to vary. Repeat for every combination."),
    ] = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Solve each game instead of playing it.")
    ] = False,
    *,
    parameters: Parameters = None,
    workers: Annotated[
        Text, typer.Option(metavar="N", help="Processes that compute [one for each core].")
    ] = None,
    as_json: Json = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the results as CSV.")
    ] = None,
    **options: Text,
) -> None:
    """Repeat a run over parameters, learners, rates or seeds.

    NAME is a parameter, seed, learner, rate or rounds. VALUES is a list ("0,0.1,0.2"), a range
    FIRST:LAST:COUNT ("0:1:11", "0.01:10:7:log"), "0-9" for seeds, or "all" for learners.
    """
    from engine.runs.sources import assigned, open_run, sweep_run

    from .terminal.sweeps import run_sweep

    axes = assigned(vary or [], "NAME=VALUES")
    spec = sweep_run(open_run(game), axes, solve, assigned(parameters or []), **options)
    run_sweep(spec, workers, as_json, csv)


@commands.command()
def solve(game: GameArgument, parameters: Parameters = None, as_json: Json = False) -> None:
    """Find the game's value and an equilibrium."""
    from engine.runs.sources import game_run

    from .terminal.running import run

    run(game_run("solve", game, parameters or []), as_json)


@commands.command()
def score(
    game: GameArgument,
    x: Annotated[Text, typer.Option("--x", metavar="STRATEGY", help="Player 1's strategy.")] = None,
    y: Annotated[Text, typer.Option("--y", metavar="STRATEGY", help="Player 2's strategy.")] = None,
    parameters: Parameters = None,
    as_json: Json = False,
) -> None:
    """Prove what a strategy secures, and show the best reply to it.

    STRATEGY is a point ("0.5", "0.2,0.9"), a list ("0: 1/2; 1: 1/2"), "uniform", a density on an
    interval ("2x", "1/(4x^3) on [1/3, 1]"), or a CSV or JSON file of points and weights.
    """
    from engine.runs.sources import game_run
    from engine.scoring.reading import file_or_text

    from .terminal.running import run

    x, y = (stated and file_or_text(stated) for stated in (x, y))
    run(game_run("score", game, parameters or [], x=x, y=y), as_json)


@commands.command()
def compare(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO",
            help="quadratics, alternating or random-signs, an exported result or a shared link.",
        ),
    ],
    dimension: Annotated[
        Text, typer.Option(metavar="N", help="Dimension of the domain: 1, 2 or 3 [2].")
    ] = None,
    rounds: Annotated[Text, typer.Option(metavar="N", help="Rounds to play [10000].")] = None,
    repetitions: Annotated[
        Text,
        typer.Option(
            metavar="N", help="Independent repeats, which give the 10-90% range of regret [2500]."
        ),
    ] = None,
    seed: Seed = None,
    rate: Annotated[Text, typer.Option(metavar="R", help=f"{RATES} [paper].")] = None,
    learner: Annotated[
        list[str] | None, typer.Option(metavar="L", help=f"{LEARNERS}. Repeat for several.")
    ] = None,
    mesh: Mesh = None,
    as_json: Json = False,
) -> None:
    """Give several learners the same sequence of rewards."""
    from engine.runs.sources import compare_run

    from .terminal.running import run

    spec = compare_run(
        scenario,
        dimension=dimension,
        rounds=rounds,
        repetitions=repetitions,
        seed=seed,
        rate=rate,
        learners=learner,
        mesh=mesh,
    )
    run(spec, as_json)


@commands.command()
def reproduce(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")] = Path(
        "report"
    ),
) -> None:
    """Write the paper's figures and tables as HTML and CSV."""
    from components.report.reproduce import reproduce
    from engine.progress import progress_bar

    with progress_bar("Reproducing") as show:
        report = reproduce(out, show)
    print(f"Wrote {report}")


@commands.command()
def games() -> None:
    """List the built-in games."""
    from .terminal.summaries import print_catalogue

    print_catalogue()


@commands.command()
def serve(
    host: Annotated[
        Text,
        typer.Option(
            metavar="H", help="Address to listen on; 0.0.0.0 lets the room join [127.0.0.1]."
        ),
    ] = None,
    port: Annotated[Text, typer.Option(metavar="P", help="Port [8050].")] = None,
    workers: Annotated[Text, typer.Option(metavar="N", help="Processes that compute.")] = None,
) -> None:
    """Serve the dashboard."""
    from components.server.serve import serve
    from engine.jobs.settings import Settings
    from engine.runs.sources import given

    serve(Settings(**given(host=host, port=port, workers=workers)))


@commands.command()
def worker(
    workers: Annotated[Text, typer.Option(metavar="N", help="Processes that compute.")] = None,
) -> None:
    """Compute runs for a dashboard on another machine.

    Both need the same Redis address in REGRETLAB_BROKER_URL.
    """
    from engine.jobs.celery_worker import run_worker
    from engine.jobs.settings import Settings
    from engine.runs.sources import given

    run_worker(Settings(**given(workers=workers)))


def main() -> None:
    # The matrices are small: more BLAS threads would only spin, and could change the last digit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage. Searching them all for some, several times
    # while starting and again while leaving, would take a third of a short command.
    gc.set_threshold(*gc.get_threshold()[:2], 100)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A title may hold letters that the terminal lacks, which is no reason to lose a result.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands()
    except (ValueError, OSError) as error:
        from .terminal.running import complaint

        print(complaint(error), file=sys.stderr)
        sys.exit(2)
