"""Arguments as people write them, and errors that name the argument."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from os import PathLike, fspath
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ..domains.base import Domain
from ..domains.registry import read_domain
from ..games.file_contents import game_in_file
from ..games.files import GameFile, plain_name
from ..games.game import Game
from ..games.python_games import of_game
from ..inputs import InputError, quoted, suggest, validated
from ..learners.base import Learner
from ..runs.sources import open_run, run_of_game
from ..runs.spec import PlaySpec, RunSpec
from ..threads import one_thread

# A game, a catalogue id, a path, a link, a game file as a dictionary, or a matrix.
GameLike = Game | str | PathLike[str] | Mapping[str, Any] | Iterable[Any]
# A domain, its form in a game file, an interval (0, 1), or a box [(0, 1), (0, 2)].
DomainLike = Domain | Mapping[str, Any] | Iterable[Any]
RateLike = str | float | tuple[float, float]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# The arguments behind fields of other names.
_ARGUMENTS = {"learner_x": "learner", "rate_x": "rate", "start_x": "start"}


def entry(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function public: it computes as the command does, and refuses without its insides."""

    @wraps(call)
    def public(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            with one_thread():
                return call(*arguments, **keywords)
        except InputError as error:
            refusal, cause = _named(error), error.__cause__
        # An error in someone's own function keeps its traceback.
        raise refusal from (None if isinstance(cause, InputError) else cause)

    return public


def _named(error: InputError) -> InputError:
    path = [part for part in error.field.split(".") if part not in ("game", "run")]
    if path[1:] and path[0] == "parameters":
        del path[0]
    name = _ARGUMENTS.get(path[0], path[0]) if path and path[0] else error.field
    if not name or str(error).startswith(f"{name}: "):
        return InputError(str(error), error.field, error.span)
    place = f"At character {error.span[0] + 1}: " if error.span else ""
    return InputError(f"{name}: {place}{error}", error.field, error.span)


@contextmanager
def argument(name: str) -> Iterator[None]:
    """Blame one argument for whatever is refused."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), name, error.span) from error.__cause__


def opened(game: GameLike) -> RunSpec:
    """Return the run of a link or a result, or else a game with default settings."""
    with argument("game"):
        if isinstance(game, Game):
            return PlaySpec(game=game.file or of_game(game))
        if isinstance(game, Mapping):
            return PlaySpec(game=game_in_file(dict(game), 0))
        if isinstance(game, PathLike) or (isinstance(game, str) and game.strip()[:1] != "["):
            return open_run(fspath(game))
        if isinstance(game, Iterable):
            return PlaySpec(game=validated(GameFile, {"matrix": game}))
        if callable(game):
            raise InputError("Give a function its domains first: game_from_function(f, (0, 1)).")
        raise InputError(f"{quoted(game)} is not a game, an id, a path, a link or a matrix.")


def game_file(
    game: GameLike, parameters: Mapping[str, object], options: Iterable[str] = ()
) -> GameFile:
    """Return a game as written, with some parameters changed. `options` are the call's others."""
    with argument("game"):
        file = run_of_game(opened(game)).game
    check_names(file, parameters, options)
    return file.with_parameters(parameters) if parameters else file


def check_names(file: GameFile, names: Iterable[str], options: Iterable[str]) -> None:
    known = [*file.parameter_names, *options]
    for name in (name for name in names if plain_name(name) not in known):
        advice = suggest(name, known) if known else "It has none."
        noun = "option, and this game no parameter," if options else "parameter in this game"
        raise InputError(f"There is no {noun} named {quoted(name)}. {advice}", name)


def domain_of(domain: DomainLike, name: str) -> Domain:
    with argument(name):
        if isinstance(domain, Domain | Mapping):
            return read_domain(domain if isinstance(domain, Domain) else dict(domain))
        listed = isinstance(domain, tuple | list | np.ndarray)
        bounds = np.array(domain, dtype=object, ndmin=2) if listed else np.zeros(0)
        if bounds.shape[1:] != (2,):
            raise InputError(
                "Write an interval as (0, 1), a box as [(0, 1), (0, 2)], and any other domain as "
                'in a game file, such as {"kind": "points", "points": [[1], [2], [5]]}.'
            )
        return read_domain({"kind": "box", "bounds": bounds.tolist()})


def by_name(learner: Any, lent: dict[str, Learner]) -> Any:
    """Return what a spec calls a learner. Someone's own is added to those that are `lent`."""
    if not isinstance(learner, Learner):
        return learner
    if lent.setdefault(learner.name, learner) != learner:
        raise InputError("Two of these learners have the same name. Give each its own.", "learner")
    return learner.name
