"""A formula as a list of steps on single numbers, with constants folded and repeats shared."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .operations import OPERATIONS, Operation
from .tree import Span

X, Y, BOTH = 1, 2, 3
LARGEST_MULTIPLIED_POWER = 64


@dataclass(frozen=True, slots=True)
class Step:
    """An operation on earlier steps. `players` has the bits X and Y of those it depends on.

    A step that depends on nobody has its `value` ready.
    """

    operation: Operation | None
    arguments: tuple[int, ...]
    players: int
    span: Span
    value: Any = None

    @property
    def name(self) -> str:
        return self.operation.name if self.operation else ""


@dataclass(eq=False)
class Program:
    """Steps are known by their place in `steps`. The coordinates of x, then of y, come first."""

    text: str
    sizes: tuple[int, int]
    steps: list[Step] = field(default_factory=list)
    result: int = 0
    span: Span = (0, 0)
    _known: dict[object, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        players = [X] * self.sizes[0] + [Y] * self.sizes[1]
        self.steps += [Step(None, (), player, self.span) for player in players]

    def number(self, value: float) -> int:
        return self._shared(repr(value), Step(None, (), 0, self.span, np.float64(value)))

    def step(self, operation: Operation | str, *arguments: int) -> int:
        """Add a step for the text at `self.span`, unless an equal one is there already."""
        operation = OPERATIONS[operation] if isinstance(operation, str) else operation
        if (operation, arguments) in self._known:
            return self._known[operation, arguments]
        parts = [self.steps[argument] for argument in arguments]
        if operation.name == "where" and not parts[0].players:
            return arguments[1 if parts[0].value else 2]
        players, value = 0, None
        for part in parts:
            players |= part.players
        if not players:
            with np.errstate(all="ignore"):
                value = np.float64(operation.apply(*(part.value for part in parts)))
        made = Step(operation, arguments, players, self.span, value)
        return self._shared((operation, arguments), made)

    def power(self, base: int, exponent: int) -> int:
        """Add base^exponent. NumPy's general power is some twenty times slower than a product."""
        order = self.steps[exponent].value
        if self.steps[base].value == np.e:
            return self.step("exp", exponent)
        if order == 0.5:
            return self.step("sqrt", base)
        if order is None or not 0 < abs(order) <= LARGEST_MULTIPLIED_POWER or order % 1:
            return self.step("pow", base, exponent)
        result = base
        for bit in f"{abs(int(order)):b}"[1:]:
            result = self.step("square", result)
            result = self.step("*", result, base) if bit == "1" else result
        return result if order > 0 else self.step("/", self.number(1.0), result)

    def needed(self, targets: Iterable[int]) -> Iterator[tuple[int, Operation, Step]]:
        """Yield, in order, the steps that must be computed to get some others."""
        wanted = set(targets)
        for place in reversed(range(len(self.steps))):
            if place in wanted:
                wanted.update(self.steps[place].arguments)
        for place in sorted(wanted):
            step = self.steps[place]
            if step.operation and step.players:
                yield place, step.operation, step

    def start(self, coordinates: Iterable[Any]) -> list[Any]:
        """Return a place for each step's value, with the coordinates and constants filled in."""
        return [*coordinates, *(step.value for step in self.steps[sum(self.sizes) :])]

    def _shared(self, key: object, step: Step) -> int:
        if key not in self._known:
            self._known[key] = len(self.steps)
            self.steps.append(step)
        return self._known[key]
