"""A frame as its difference from the one before (assets/js/playback/patches.js rebuilds it).

Layouts, names and guides stay the same from frame to frame, and curves only grow. A heat map
changes by a few levels, and those steps compress to half of what the map itself does.
"""

from base64 import b64decode
from typing import Any

import numpy as np

# A step is one letter, which compresses better than Base64. Those near this one need no escape.
NO_STEP = ord("l")


def patch(before: Any, after: Any) -> dict[str, Any]:
    """Return what turns one JSON value into another.

    >>> patch({"name": "gap", "y": [3, 2]}, {"name": "gap", "y": [3, 2, 1]})
    {'parts': {'y': {'more': [1]}}}
    >>> patch([{"x": 1}], [{"z": 1}])
    {'parts': {0: {'is': {'z': 1}}}}
    >>> patch({"bdata": "BwcH"}, {"bdata": "BwgG"})  # from 7, 7, 7 to 7, 8, 6
    {'steps': 'lmk'}
    """
    if _same_but_for_bytes(before, after):
        old, new = (np.frombuffer(b64decode(one["bdata"]), np.uint8) for one in (before, after))
        return {"steps": (new - old + NO_STEP).tobytes().decode("latin-1")}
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


def _same_but_for_bytes(before: Any, after: Any) -> bool:
    """Whether both are Plotly's packed arrays, of one type and shape."""
    if not all(isinstance(one, dict) and "bdata" in one for one in (before, after)):
        return False
    return bool(before | {"bdata": len(before["bdata"])} == after | {"bdata": len(after["bdata"])})
