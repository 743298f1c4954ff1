"""A run at the terminal: progress on standard error, the answer on standard output."""

import json

from engine.inputs import InputError
from engine.progress import progress_bar
from engine.runs.slices import complete
from engine.runs.spec import RunSpec


def run(spec: RunSpec, as_json: bool) -> None:
    with progress_bar("Computing") as show:
        result = complete(spec, show)
    if as_json:
        print(json.dumps(result, allow_nan=False))
    else:
        from .summaries import print_summary

        print_summary(spec, result)


def complaint(error: Exception) -> str:
    """Return the message for bad input or a failed read or write. Any other error is ours."""
    if isinstance(error, InputError):
        key = error.field.removeprefix("game.") or "the formula"
        place = f" (in {key}, at character {error.span[0] + 1})" if error.span else ""
        return f"Error{place}: {error}"
    if isinstance(error, OSError) and error.strerror:
        place = f"cannot use '{error.filename}': " if error.filename else ""
        return f"Error: {place}{error.strerror}."
    raise error
