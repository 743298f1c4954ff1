"""Read from a program where its payoff may do something that a grid would miss.

Poles, cusps, jumps and narrow peaks sit where some inner expression is zero: a divisor, the inside
of an `abs` or a square, the difference of two things compared.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .operations import Operation, Roughness
from .program import Program, Step

_NEVER_NEGATIVE = ("square", "abs", "sqrt")
_KEEP_ZEROS = (*_NEVER_NEGATIVE, "*", "/", "negate", "pow", "cbrt")
_ALWAYS_POSITIVE = ("exp", "cosh")
_ANY, _NOT_NEGATIVE, _POSITIVE = range(3)


@dataclass(frozen=True, slots=True)
class Watch:
    """The points where all of the steps `zeros` vanish, and the step that is `rough` there."""

    zeros: tuple[int, ...]
    place: int
    rough: Roughness


class _Forms:
    """What the form of each step shows, learnt from the coordinates up.

    A step's `centres` vanish together at the tip of a spike or the bottom of a bowl, and the step
    itself vanishes wherever one of its `factors` does.
    """

    def __init__(self, program: Program):
        self.program = program
        self.signs: dict[int, int] = {}
        self.centres: dict[int, tuple[int, ...]] = {}
        self.factors: dict[int, set[int]] = {}

    def sign(self, place: int) -> int:
        value = self.program.steps[place].value
        return self.signs.get(place, _ANY) if value is None else int(value >= 0) + int(value > 0)

    def learn(self, place: int, step: Step, zeros: list[int]) -> None:
        self.signs[place] = _sign(step.name, [self.sign(each) for each in step.arguments])
        inherited = dict.fromkeys(z for each in step.arguments for z in self.centres.get(each, ()))
        signed = tuple(zero for zero in zeros if self.sign(zero) == _ANY)
        if step.name == "geodesic":
            self.centres[place] = tuple(zeros)
        elif signed and (step.name in ("square", "abs") or not inherited):
            self.centres[place] = signed[:1]
        else:
            self.centres[place] = tuple(inherited)[-sum(self.program.sizes) :]
        if step.name in _KEEP_ZEROS:
            kept = step.arguments if step.name == "*" else step.arguments[:1]
            moving = [each for each in kept if self.program.steps[each].players]
            self.factors[place] = {f for each in moving for f in self.factors.get(each, {each})}

    def watches(self, zero: int, place: int, rough: Roughness) -> Iterator[Watch]:
        # Newton's method is slow on a repeated root, but quick on the factors.
        for factor in sorted(self.factors.get(zero, {zero})):
            kind = "peak" if self.sign(factor) == _POSITIVE else rough
            centre = self.centres.get(factor)
            if centre:
                yield Watch(centre, place, kind)
            if self.sign(factor) == _ANY or (kind != "peak" and not centre):
                yield Watch((factor,), place, kind)


def find_watches(program: Program) -> list[Watch]:
    """List the watches, adding to the program any differences that they need."""
    forms = _Forms(program)
    watches: dict[tuple[object, ...], Watch] = {}
    for place, operation, step in list(program.needed([program.result])):
        zeros = [zero for zero in _zeros(program, operation, step) if program.steps[zero].players]
        forms.learn(place, step, zeros)
        found = [Watch(forms.centres[place], place, "peak")] if forms.centres[place] else []
        for zero in zeros if step.name != "geodesic" else ():
            harmless = step.name == "sqrt" and forms.sign(zero) != _ANY
            found += forms.watches(zero, place, "peak" if harmless else operation.rough)
        for watch in found:
            key = (watch.zeros,) if watch.rough == "peak" else (watch.zeros, place)
            watches.setdefault(key, watch)
    return list(watches.values())


def _zeros(program: Program, operation: Operation, step: Step) -> list[int]:
    program.span = step.span
    first, last = step.arguments[0], step.arguments[-1]
    if step.name == "geodesic":
        half = len(step.arguments) // 2
        ends = zip(step.arguments[:half], step.arguments[half:], strict=True)
        return [program.step("-", *pair) for pair in ends]
    if operation.rough in ("none", "jump"):
        return []
    if step.name == "/":
        return [last]
    if not operation.edges:
        return [first if program.steps[last].value == 0 else program.step("-", first, last)]
    return [program.step("-", first, program.number(e)) if e else first for e in operation.edges]


def _sign(name: str, signs: list[int]) -> int:
    """Return what the form of a step proves about its sign, given its arguments' signs."""
    if name in _ALWAYS_POSITIVE:
        return _POSITIVE
    if name in (*_NEVER_NEGATIVE, "geodesic"):
        return max(_NOT_NEGATIVE, signs[0] if name != "geodesic" else _ANY)
    if name == "max" or (name == "+" and min(signs) > _ANY):
        return max(signs)
    if name in ("*", "/", "min"):
        return min(signs)
    return signs[0] if name == "pow" else _ANY
