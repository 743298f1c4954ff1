"""From the bytes of a game file or a CSV matrix to a `GameFile`, and back to text."""

import json

from ..inputs import InputError, quoted, validated
from .files import LONGEST_TITLE, GameFile
from .json_files import LARGEST_FILE, check_kind_and_size, decoded, read_json, too_large
from .matrices.matrix import BY_DIGEST
from .matrices.reading import read_table
from .migrations import upgraded_game


def read_game_file(content: bytes) -> GameFile:
    """Read the bytes of a game file, or say what is wrong and where."""
    return game_in_file(read_json(content), len(content))


def game_in_file(data: object, size: int) -> GameFile:
    """Build a game from the JSON of a file that had `size` bytes."""
    if not isinstance(data, dict):
        raise InputError(
            "A game file is one JSON object: a payoff with domain_x and domain_y, or a matrix."
        )
    if size > LARGEST_FILE and "matrix" not in data:
        raise too_large(size)
    try:
        return validated(GameFile, upgraded_game(data))
    except InputError as error:
        raise placed(error) from None


def placed(error: InputError) -> InputError:
    """Put the key and the place into a message, since a file has no field to stand beside."""
    if error.field in ("", "version") or quoted(error.field) in str(error):
        return error
    place = f", at character {error.span[0] + 1}" if error.span else ""
    return InputError(f"In {error.field}{place}: {error}", error.field)


def read_matrix_file(content: bytes, name: str = "") -> GameFile:
    """Read the bytes of a CSV file. Its title row, or else its name, is the game's title."""
    check_kind_and_size(content)
    table = read_table(decoded(content))
    title = (table.title or name)[:LONGEST_TITLE]
    return validated(GameFile, table.fields() | ({"title": title} if title else {}))


def write_game_file(file: GameFile) -> str:
    """Return the file's text, a line for each key or row, leaving out what is empty."""
    data = file.model_dump(mode="json", exclude_none=True, context=BY_DIGEST)
    texts = {
        key: json.dumps(value, ensure_ascii=False)
        for key, value in data.items()
        if value or key in ("title", "payoff")
    }
    if file.matrix:
        texts["matrix"] = (
            "[\n    " + ",\n    ".join(map(json.dumps, file.matrix.listed())) + "\n  ]"
        )
    return "{\n" + ",\n".join(f'  "{key}": {text}' for key, text in texts.items()) + "\n}\n"
