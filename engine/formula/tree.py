"""A parsed formula."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from ..errors import InputError

LONGEST_FORMULA = 2000
DEEPEST_NESTING = 50

Span = tuple[int, int]
Kind = Literal[
    "number", "name", "call", "point", "power", "negate", "not",
    "product", "sum", "compare", "and", "or", "group", "series", "index", "factorial",
]  # fmt: skip
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Node:
    """One part of a formula. `span` is its place in the text as typed, and equality ignores it.

    `word` is a number's digits, or the name of a value or a function. Sums, products, comparisons,
    `and` and `or` are flat, with one of `operators` between each pair of `parts`. A `group` is a
    pair of brackets, and exists only while parsing. A `series` has its index as `word`, its limits
    and its term as `parts`, and + or * as its operator.
    """

    kind: Kind
    parts: tuple["Node", ...] = ()
    word: str = ""
    operators: tuple[str, ...] = ()
    span: Span = field(default=(0, 0), compare=False)


def fault(message: str, span: Span | None) -> InputError:
    """Return the error for a formula, with the place to mark."""
    return InputError(message, "payoff", span)


class MiscountError(InputError):
    """Too many or too few values in a list, which a decimal comma may explain."""

    def __init__(self, message: str, span: Span):
        super().__init__(message, "payoff", span)


def too_deep(span: Span) -> InputError:
    return fault(f"The formula is nested more than {DEEPEST_NESTING} levels deep.", span)


def walk(tree: Node, whole: Kind | None = None) -> Iterator[Node]:
    """Visit every node from left to right, parts before wholes, without recursion.

    Nodes of the kind `whole` are visited without their parts.
    """
    pending, visited = [tree], []
    while pending:
        visited.append(pending.pop())
        pending.extend(visited[-1].parts if visited[-1].kind != whole else ())
    return reversed(visited)


def fold(
    tree: Node, combine: Callable[[Node, list[Result]], Result], whole: Kind | None = None
) -> Result:
    """Compute a result for each node from the results of its parts."""
    results: list[Result] = []
    for node in walk(tree, whole):
        first = len(results) - len(node.parts) * (node.kind != whole)
        results[first:] = [combine(node, results[first:])]
    return results[0]
