"""The game being edited, and how it becomes a game file.

The store "game" holds the payoff, parameters and domains as typed, which may not be valid yet, and
"game-loaded" the file that editing began from. Whatever writes "game" sees the fields follow.
Writing anything new to "game-ready" then runs it.
"""

from typing import Any

from dash import Output, State, dcc
from dash.development.base_component import Component

from engine.formula.parser import parameter_names
from engine.games.build import build_game, known_density
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.links import catalogue_id

from ..controls.fields import text_field

UNTITLED = GameFile.model_fields["title"].default
FIRST_VALUE = 1  # of a parameter that has just been named
# A callback's `State`s, in the form that `read_draft` takes.
DRAFT = {
    "game": State("game", "data"),
    "loaded": State("game-loaded", "data"),
    "title": State("game-title", "value"),
}
# The outputs of any callback that returns `loading(...)`.
LOADING = (
    Output("game", "data", allow_duplicate=True),
    Output("game-loaded", "data", allow_duplicate=True),
    Output("game-title", "value", allow_duplicate=True),
)


class Draft(Input):
    game: dict[str, Any]
    loaded: GameFile
    title: str | None = None


def loading(game: GameFile) -> tuple[dict[str, Any], dict[str, Any], str]:
    """A catalogue game leaves the title empty, since its name must not pass to an edited one."""
    name = catalogue_id(game)
    title = "" if name or game.title == UNTITLED else game.title
    loaded = find_game(name) if name else game
    return game.model_dump(mode="json"), loaded.model_dump(mode="json"), title


def draft_parts(game: GameFile) -> list[Component]:
    typed, loaded, title = loading(game)
    return [
        text_field("Title", "game-title", title, "game.title", placeholder=UNTITLED),
        dcc.Store("game", data=typed),
        dcc.Store("game-loaded", data=loaded),
        dcc.Store("game-ready"),
    ]


def parameter_values(game: dict[str, Any]) -> dict[str, Any]:
    """Return the value, as typed, of each parameter that the formula names."""
    typed: dict[str, Any] = validated(dict[str, Any], game.get("parameters") or {})
    names = parameter_names(str(game.get("payoff") or ""))
    return {name: typed.get(name, FIRST_VALUE) for name in names}


def read_draft(typed: dict[str, Any]) -> GameFile:
    """Return the game that the fields describe. A fault's field begins with "game"."""
    try:
        return _edited(validated(Draft, typed))
    except InputError as error:
        raise _in_game(error) from None


def _edited(draft: Draft) -> GameFile:
    loaded = draft.loaded
    rules = {name: draft.game.get(name) for name in ("payoff", "domain_x", "domain_y")}
    game = loaded.edited(**rules)
    rewritten = any(getattr(game, name) != getattr(loaded, name) for name in rules)
    # A file may hold parameters that only its known densities use.
    kept = {} if rewritten else loaded.parameters
    changes: dict[str, Any] = {"parameters": kept | parameter_values(draft.game)}
    if rewritten and any(game.story == listed.story for listed in catalogue().values()):
        changes["story"] = ""
    # The domain editor names the games that it offers, unless the person has given a title.
    offered = draft.game.get("title")
    title = (draft.title or "").strip() or (offered != loaded.title and offered)
    if title or rewritten or not catalogue_id(loaded):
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
