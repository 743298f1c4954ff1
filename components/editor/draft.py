"""The game in a page's draft, and how it becomes a game file."""

from typing import Any

from engine.formula.parser import parameter_names
from engine.games.build import build_game, known_density
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.links import catalogue_id

from ..controls.questions import Data

UNTITLED = GameFile.model_fields["title"].default
FIRST_VALUE = 1  # of a parameter that has just been named


class GameDraft(Input):
    """The fields as typed, which may not be valid yet."""

    # What editing began from: a catalogue game's id, or a whole file.
    source: Any
    payoff: str
    parameters: Data
    domain_x: Any
    domain_y: Any
    title: str = ""
    offered: str | None = None  # the domain editor's name for a game that it suggested


def write_game_draft(game: GameFile) -> Data:
    """A catalogue game leaves the title empty, since its name must not pass to an edited one."""
    name = catalogue_id(game)
    return _rules(game) | {
        "source": name or game.model_dump(mode="json"),
        "parameters": game.parameters,
        "title": "" if name or game.title == UNTITLED else game.title,
    }


def _rules(game: GameFile) -> Data:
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


def _edited(draft: GameDraft) -> GameFile:
    listed = isinstance(draft.source, str)
    source: GameFile = find_game(draft.source) if listed else validated(GameFile, draft.source)
    rules = _rules(source)
    typed = {name: getattr(draft, name) for name in rules if getattr(draft, name) != rules[name]}
    game = source.edited(**typed) if typed else source
    rewritten = _rules(game) != rules
    changes: Data = {}
    if game.matrix is None:
        # A file may hold parameters that only its known densities use.
        kept = {} if rewritten else source.parameters
        changes["parameters"] = kept | parameter_values(draft.payoff, draft.parameters)
    if rewritten:
        changes["story"] = ""
    title = draft.title.strip() or draft.offered
    if title or rewritten or not listed:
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
