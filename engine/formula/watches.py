"""Read from a program where its payoff may do something that a grid would miss.

Poles, cusps, jumps and narrow peaks sit where some inner expression is zero: a divisor, the inside
of an `abs` or a square, the difference of two things compared.
"""

from dataclasses import dataclass

from .operations import Operation, Roughness
from .program import Program, Step

_NEVER_NEGATIVE = ("square", "abs", "sqrt")
_ALWAYS_POSITIVE = ("exp", "cosh")
_ANY, _NOT_NEGATIVE, _POSITIVE = range(3)


@dataclass(frozen=True, slots=True)
class Watch:
    """The points where all of the steps `zeros` vanish, and the step that is `rough` there."""

    zeros: tuple[int, ...]
    place: int
    rough: Roughness


def find_watches(program: Program) -> list[Watch]:
    """List the watches, adding to the program any differences that they need."""
    signs: dict[int, int] = {}
    centres: dict[int, tuple[int, ...]] = {}
    watches: dict[tuple[object, ...], Watch] = {}

    def sign(place: int) -> int:
        value = program.steps[place].value
        return signs.get(place, _ANY) if value is None else int(value >= 0) + int(value > 0)

    for place, operation, step in list(program.needed([program.result])):
        signs[place] = _sign(step.name, [sign(argument) for argument in step.arguments])
        # A spike in several coordinates has its tip where all of its terms vanish at once.
        inherited = tuple(dict.fromkeys(z for a in step.arguments for z in centres.get(a, ())))
        centres[place] = inherited = inherited[-sum(program.sizes) :]
        found = [Watch(inherited, place, "peak")] if inherited else []
        own = [zero for zero in _zeros(program, operation, step) if program.steps[zero].players]
        if step.name == "geodesic":
            centres[place] = tuple(own)
            found, own = [Watch(tuple(own), place, "peak")], []
        for zero in own:
            rough = "peak" if sign(zero) == _POSITIVE else operation.rough
            if sign(zero) == _ANY or not centres.get(zero):
                found.append(Watch((zero,), place, rough))
            # A guarded square root is harmless; any other rough step is judged at its centre too.
            if centres.get(zero) and (step.name, sign(zero)) != ("sqrt", _NOT_NEGATIVE):
                found.append(Watch(centres[zero], place, rough))
            if rough == "peak" and sign(zero) == _ANY and not inherited:
                centres[place] = (zero,)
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
