"""Parts of a layout that are the same for many visitors.

Building a page's components and turning them into JSON takes Dash five times as long as all else
that opening the page needs.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from plotly.io.json import to_json_plotly

from ..server.address import room_address
from ..server.context import service


def prebuilt(name: str, build: Callable[[], Any]) -> Any:
    """Return components as the plain data that Dash would send, built once for all who ask.

    The `name` must hold all that they depend on, other than the settings and the room's address.
    """
    kept = _place(service(), room_address(), name)
    if not kept:
        kept.append(json.loads(to_json_plotly(build())))
    return kept[0]


@lru_cache(maxsize=16)
def _place(*_key: object) -> list[Any]:
    return []
