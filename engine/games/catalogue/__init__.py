"""The built-in games. Each is a game file in this folder, and its id is the file's name."""

import math
from functools import cache
from pathlib import Path

from ...inputs import InputError, quoted, suggest
from ..file_contents import read_game_file
from ..files import GameFile

OTHER_GAMES = "More games"


@cache
def _paths() -> dict[str, Path]:
    return {_plain(path.stem): path for path in sorted(Path(__file__).parent.glob("*.json"))}


def _plain(typed: str) -> str:
    return typed.strip().lower().replace("_", "-").replace(" ", "-")


@cache
def _read(path: Path) -> GameFile:
    return read_game_file(path.read_bytes())


def game_ids() -> list[str]:
    return list(_paths())


def find_game(name: str) -> GameFile:
    """Return the game with an id, typed in any letter case and with hyphens or underscores."""
    if path := _paths().get(_plain(name)):
        return _read(path)
    raise InputError(f"Unknown game {quoted(name)}. {suggest(name, _paths())}", "game")


def catalogue() -> dict[str, GameFile]:
    """Return every game by its id, in gallery order."""
    games = [(name, _read(path)) for name, path in _paths().items()]
    games.sort(key=lambda entry: entry[1].gallery.order if entry[1].gallery else math.inf)
    return dict(games)


def groups() -> dict[str, dict[str, GameFile]]:
    """Return the catalogue under its headings."""
    grouped: dict[str, dict[str, GameFile]] = {}
    for name, game in catalogue().items():
        grouped.setdefault(game.gallery.group if game.gallery else OTHER_GAMES, {})[name] = game
    return grouped
