"""The game in a page's draft, and how it becomes a game file."""

from typing import Any

from engine.formula.parser import parameter_names
from engine.games.build import build_game, known_density
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.links import catalogue_id, fits_in_link

from ..controls.questions import Data
from ..server.context import service
from .matrix_draft import MatrixDraft, at_its_cell, is_matrix, read_matrix_draft, write_matrix_draft

UNTITLED = GameFile.model_fields["title"].default
FIRST_VALUE = 1  # of a parameter that has just been named
# What a matrix's draft holds in the fields that it does not use.
_UNIT = {"kind": "box", "bounds": [[0, 1]]}
_NO_FORMULA: Data = {"payoff": "", "domain_x": _UNIT, "domain_y": _UNIT}


class GameDraft(Input):
    """The fields as typed, which may not be valid yet."""

    # What editing began from: a catalogue game's id, a whole file, or {"large": its digest}.
    source: Any
    payoff: str
    parameters: Data
    domain_x: Any
    domain_y: Any
    matrix: MatrixDraft | None = None
    title: str = ""
    offered: str | None = None  # the domain editor's name for a game that it suggested


def write_game_draft(game: GameFile) -> Data:
    """A catalogue game leaves the title empty, since its name must not pass to an edited one."""
    name = catalogue_id(game)
    return _rules(game) | {
        "source": name
        or (game.model_dump(mode="json") if fits_in_link(game) else {"large": game.digest}),
        "matrix": write_matrix_draft(game),
        "parameters": game.parameters,
        "title": "" if name or game.title == UNTITLED else game.title,
    }


def _rules(game: GameFile) -> Data:
    if game.matrix:
        return _NO_FORMULA
    domains = {"domain_x": game.domain_x, "domain_y": game.domain_y}
    return {"payoff": game.payoff} | {k: one.model_dump(mode="json") for k, one in domains.items()}


def parameter_values(payoff: str, typed: Data) -> Data:
    """Return the value, as typed, of each parameter that a formula names."""
    return {name: typed.get(name, FIRST_VALUE) for name in parameter_names(payoff)}


def read_game_draft(typed: object) -> GameFile:
    """Return the game that the fields describe. A fault's field begins with "game"."""
    try:
        return _edited(validated(GameDraft, typed))
    except InputError as error:
        raise _in_game(error) from None


def _source(draft: GameDraft) -> GameFile:
    if isinstance(draft.source, str):
        return find_game(draft.source)
    if not isinstance(draft.source, dict) or "large" not in draft.source:
        return validated(GameFile, draft.source)
    if game := service().game(str(draft.source["large"])):
        return game
    raise InputError("This server no longer has that game. Upload its file again.", "matrix")


def _with_matrix(source: GameFile, draft: GameDraft) -> GameFile:
    """A matrix in the formula box is played too, and its faults are shown there."""
    try:
        fields = read_matrix_draft(draft.matrix or MatrixDraft(text=draft.payoff))
        if not fields and not source.matrix:
            raise InputError("The matrix is empty.", "matrix")
        return source.edited(**fields)
    except InputError as error:
        raise at_its_cell(error) if draft.matrix else InputError(str(error), "payoff") from None


def _with_formula(source: GameFile, draft: GameDraft) -> GameFile:
    rules = _rules(source)
    typed = {name: getattr(draft, name) for name in rules}
    typed = {name: value for name, value in typed.items() if source.matrix or value != rules[name]}
    return source.edited(**typed) if typed else source


def _edited(draft: GameDraft) -> GameFile:
    listed = isinstance(draft.source, str)
    source = _source(draft)
    with_rules = _with_matrix if draft.matrix or is_matrix(draft.payoff) else _with_formula
    game = with_rules(source, draft)
    rewritten = (game.matrix, _rules(game)) != (source.matrix, _rules(source))
    relabelled = (game.actions_x, game.actions_y) != (source.actions_x, source.actions_y)
    changes: Data = {}
    if game.matrix is None:
        # A file may hold parameters that only its known densities use.
        kept = {} if rewritten else source.parameters
        changes["parameters"] = kept | parameter_values(draft.payoff, draft.parameters)
    if rewritten:
        changes["story"] = ""
    title = draft.title.strip() or draft.offered
    if title or rewritten or relabelled or not listed:
        changes |= {"title": title or UNTITLED, "gallery": None}
    return game.edited(**changes)


def check_game(game: GameFile) -> None:
    """Raise `InputError` now for whatever would fail in the middle of a run or of its playback."""
    try:
        build_game(game)
    except InputError as error:
        raise _in_game(error) from None
    for player, domain in enumerate((game.domain_x, game.domain_y)):
        try:
            known_density(game, player, domain.extent.mean(axis=0))
        except InputError as error:
            raise InputError(f"In the game's known density: {error}") from None


def _in_game(error: InputError) -> InputError:
    return InputError(str(error), f"game.{error.field}", error.span)
