"""The kinds of domain that a game file may name."""

from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from ..inputs import InputError, quoted, suggest, validated
from .ball import Ball
from .base import Domain
from .box import Box
from .points import Points
from .polygon import Polygon
from .simplex import Simplex

KINDS: dict[str, type[Domain]] = {
    "box": Box,
    "ball": Ball,
    "simplex": Simplex,
    "polygon": Polygon,
    "points": Points,
}


def read_domain(data: object) -> Domain:
    """Build a domain from its form in a game file.

    >>> read_domain({"kind": "simplex", "dimension": 3})
    Simplex(kind='simplex', dimension=3)
    """
    if isinstance(data, Domain):
        return data
    if not isinstance(data, dict):
        raise InputError('A domain is written like {"kind": "box", "bounds": [[0, 1]]}.')
    if "kind" not in data:
        keys = {key: None for model in KINDS.values() for key in model.model_fields}
        for key in (key for key in data if key not in keys):
            raise InputError(f"Unknown key {quoted(key)}. {suggest(key, keys)}")
        raise InputError(f"The domain needs a 'kind': {', '.join(KINDS)}.", "kind")
    kind = str(data["kind"]).strip().lower()
    if kind not in KINDS:
        raise InputError(f"Unknown kind of domain {quoted(kind)}. {suggest(kind, KINDS)}", "kind")
    return validated(KINDS[kind], {**data, "kind": kind})


AnyDomain = Annotated[
    Domain,
    PlainValidator(read_domain),
    PlainSerializer(lambda domain: domain.model_dump(mode="json")),
]
