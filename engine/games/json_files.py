"""The bytes of a JSON file as data, or a message that says what is wrong and where."""

import json
from typing import Any

from ..domains.points import MOST_ACTIONS
from ..inputs import InputError, quoted

LARGEST_FILE = 2**20
# Room for 2000 × 2000 entries with all their digits, one on each line.
LARGEST_MATRIX_FILE = 128 * 2**20
DEEPEST_JSON = 20
NOT_UTF8 = "The file is not UTF-8 text. Save it again as UTF-8."
# Commas are counted before any value is built, since a value takes far more memory than its text.
_MOST_VALUES = MOST_ACTIONS**2 + 2**20
_MOST_LISTS = 2**20
_OTHER_KINDS = {
    b"<!doctype html": "an HTML page, such as a report. Open it in a browser",
    b"<html": "an HTML page, such as a report. Open it in a browser",
    b"<": "HTML, XML or an SVG picture",
    b"%pdf": "a PDF document",
    b"pk\x03\x04": "a workbook or an archive. Save a matrix as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook or a document. Save a matrix as CSV",
    b"\x89png": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x93numpy": "a NumPy array. Save a matrix as CSV, with numpy.savetxt",
    b"{\\rtf": "rich text. Save it again as plain text",
}


def check_kind_and_size(content: bytes) -> None:
    """Refuse a file that cannot hold a game, before any of it is parsed."""
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    for mark, kind in _OTHER_KINDS.items():
        if start.startswith(mark):
            raise InputError(
                f"This is the wrong kind of file: it is {kind}. A game or an exported result is "
                "JSON, and a matrix may be CSV."
            )
    if len(content) > LARGEST_MATRIX_FILE:
        raise InputError(
            "The file is too large. A game file may have 1 MB, or 128 MB with a matrix."
        )


def read_json(content: bytes) -> Any:
    check_kind_and_size(content)
    # Only a matrix or a result may be large. PowerShell saves a command's output as UTF-16.
    keys = (key.encode(form) for key in ("matrix", "spec") for form in ("utf-8", "utf-16-le"))
    if len(content) > LARGEST_FILE and not any(key in content for key in keys):
        raise too_large(len(content))
    if (
        content.count(b",") > _MOST_VALUES
        or content.count(b"[") + content.count(b"{") > _MOST_LISTS
    ):
        limit = f"{MOST_ACTIONS:,} × {MOST_ACTIONS:,}"
        raise InputError(f"The file holds too many values. The largest matrix is {limit}.")
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats)
        _refuse_deep(data)
    except json.JSONDecodeError as error:
        advice = r" Write each backslash twice: \\frac." if "escape" in error.msg else ""
        raise InputError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.{advice}"
        ) from None
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None
    except RecursionError:
        raise InputError(f"The file is nested more than {DEEPEST_JSON} levels deep.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("The file holds a number with thousands of digits.") from None
    return data


def too_large(size: int) -> InputError:
    return InputError(f"It has {size:,} bytes, and a game file without a matrix may have 1 MB.")


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"The key {quoted(key)} appears twice. Keep one.")
        found[key] = value
    return found


def _refuse_deep(data: object) -> None:
    level = [data] if isinstance(data, list | dict) else []
    for _ in range(DEEPEST_JSON):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        nested = (part for part in inner if not {list, dict}.isdisjoint(map(type, part)))
        level = [item for part in nested for item in part if isinstance(item, list | dict)]
    if level:
        raise RecursionError
