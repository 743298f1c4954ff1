"""A frame as its difference from the one before (assets/js/playback/patches.js rebuilds it).

Layouts, names and guides stay the same from frame to frame, and curves only grow.
"""

from typing import Any


def patch(before: Any, after: Any) -> dict[str, Any]:
    """Return what turns one JSON value into another.

    >>> patch({"name": "gap", "y": [3, 2]}, {"name": "gap", "y": [3, 2, 1]})
    {'parts': {'y': {'more': [1]}}}
    >>> patch([{"x": 1}], [{"z": 1}])
    {'parts': {0: {'is': {'z': 1}}}}
    """
    keys: Any = None
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        keys = after.keys()
    elif isinstance(before, list) and isinstance(after, list) and before:
        if after[: len(before)] == before:
            return {"more": after[len(before) :]}
        if len(after) == len(before) and isinstance(after[0], dict):
            keys = range(len(after))
    if keys is None:
        return {"is": after}
    return {"parts": {k: patch(before[k], after[k]) for k in keys if before[k] != after[k]}}
