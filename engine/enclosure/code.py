"""The instructions for one view of a formula, and each operation in terms of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce

from . import opcodes as op
from .marks import DOUBTFUL, UNDEFINED

_OF_ONE = {
    name: getattr(op, name.upper())
    for name in """negate abs square sqrt cbrt exp expm1 log log1p sin cos asin acos atan sinh cosh
    tanh asinh acosh atanh erf sign floor""".split()  # noqa: SIM905
}
_OF_TWO = {"+": op.ADD, "-": op.SUBTRACT, "*": op.MULTIPLY, "and": op.MULTIPLY}
_NEVER_NEGATIVE = (op.ABS, op.SQUARE, op.SQRT, op.EXP, op.GEODESIC)
_MOST_TERMS = 16


@dataclass(frozen=True, slots=True)
class Instruction:
    """`reads` has a bit for each coordinate that it depends on. A constant lies between `ends`."""

    opcode: int
    arguments: tuple[int, ...]
    reads: int
    ends: tuple[float, float] | None = None
    marks: int = 0
    # A constant that only clips a branch, and so is never shared with the user's.
    fence: bool = False


class Code:
    """Instructions are known by their place, and equal ones are shared. Coordinates come first."""

    def __init__(self, coordinates: int):
        self.coordinates = coordinates
        self.instructions = [Instruction(op.INPUT, (), 1 << axis) for axis in range(coordinates)]
        # For a step that was clipped to one side of a threshold, the step as it was written.
        self.unclipped: dict[int, int] = {}
        self._places: dict[object, int] = {}

    def _add(self, instruction: Instruction) -> int:
        # The two zeros are equal, but their reciprocals are not.
        key = instruction, repr(instruction.ends)
        if key not in self._places:
            self._places[key] = len(self.instructions)
            self.instructions.append(instruction)
        return self._places[key]

    def step(self, opcode: int, *arguments: int) -> int:
        reads = reduce(int.__or__, (self.instructions[each].reads for each in arguments))
        return self._add(Instruction(opcode, arguments, reads))

    def number(self, value: float, marks: int = 0) -> int:
        if math.isnan(value):
            return self.number(0.0, DOUBTFUL | UNDEFINED)
        return self._add(Instruction(op.INPUT, (), 0, (value, value), marks))

    def fence(self, value: float) -> int:
        return self._add(Instruction(op.INPUT, (), 0, (value, value), fence=True))

    def irrational(self, nearest: float) -> int:
        """Return a constant that is within two units in the last place of a double."""
        return self.between(nearest - 2 * math.ulp(nearest), nearest + 2 * math.ulp(nearest))

    def between(self, low: float, high: float) -> int:
        return self._add(Instruction(op.INPUT, (), 0, (low, high)))

    def value(self, place: int) -> float | None:
        """Return the number at a place, if it is one."""
        found = self.instructions[place]
        exact = found.ends and found.ends[0] == found.ends[1] and not found.marks
        return found.ends[0] if found.ends and exact else None

    def needed(self, result: int) -> list[int]:
        wanted = {result}
        for place in range(result, -1, -1):
            if place in wanted:
                wanted.update(self.instructions[place].arguments)
        return sorted(wanted)

    def bends(self, result: int, axes: int) -> bool:
        """Say whether any step curves in the first few coordinates. A kink or a jump does not."""
        for step in (self.instructions[place] for place in self.needed(result)):
            moving = [self.instructions[each].reads % (1 << axes) > 0 for each in step.arguments]
            product = step.opcode in (op.MULTIPLY, op.DIVIDE) and all(moving[:2])
            if product or (
                (step.opcode >= op.SQUARE or step.opcode == op.GEODESIC) and any(moving)
            ):
                return True
        return False

    def total(self, terms: Iterable[int]) -> int:
        return reduce(partial(self.step, op.ADD), terms)

    def difference(self, a: int, b: int) -> int:
        return a if self.value(b) == 0 else self.step(op.SUBTRACT, a, b)

    def operation(self, name: str, *arguments: int) -> int:
        """Add the instructions for one of a formula's operations."""
        if name in _OF_ONE or name in _OF_TWO:
            return self.step((_OF_ONE | _OF_TWO)[name], *arguments)
        step, do, a, b = self.step, self.operation, arguments[0], arguments[-1]
        match name:
            case "/":
                return step(op.DIVIDE, a, step(op.RECIPROCAL, b), b)
            case "min" | "max" | "or":
                return step(op.LEAST if name == "min" else op.GREATEST, a, b, self.difference(a, b))
            case ">" | ">=":
                return step(op.POSITIVE if name == ">" else op.NOT_NEGATIVE, self.difference(a, b))
            case "<" | "<=":
                return do(name.replace("<", ">"), b, a)
            case "==":
                return step(op.ZERO, self.difference(a, b))
            case "!=":
                return do("-", self.number(1.0), do("==", a, b))
            case "where":
                return step(op.WHERE, *arguments)
            case "ceil":
                return do("negate", do("floor", do("negate", a)))
            case "log2" | "log10":
                return do("*", do("log", a), self.irrational(1 / math.log(int(name[3:]))))
            case "mod":
                rest, zero = do("-", a, do("*", b, do("floor", do("/", a, b)))), self.number(0.0)
                return self.clip(rest, do("min", b, zero), do("max", b, zero))
            case "pow":
                return self._power(a, b)
            case "atan2":
                return self._angle(a, b)
        raise NotImplementedError(f"No enclosure is known for {name}.")

    def radicand(self, place: int) -> int | None:
        """Return what a step is the square root of, if that is never negative."""
        found = self.instructions[place]
        is_root = found.opcode == op.SQRT and self._unsigned(found.arguments[0])
        return found.arguments[0] if is_root else None

    def _unsigned(self, place: int) -> bool:
        """Say whether a step is a sum of terms that are never negative."""
        pending = [place]
        for _ in range(_MOST_TERMS):
            found = self.instructions[place := pending.pop()]
            if found.opcode == op.ADD:
                pending += found.arguments
            elif found.opcode not in _NEVER_NEGATIVE and not (self.value(place) or 0) > 0:
                return False
            if not pending:
                return True
        return False

    def clip(self, a: int, least: int, most: int) -> int:
        """Narrow the interval of something that is known to lie between two others."""
        clipped = self.operation("min", self.operation("max", a, least), most)
        return self.step(op.MEET, a, clipped)

    def _power(self, base: int, exponent: int) -> int:
        do, order = self.operation, self.value(exponent)
        if order == 0:
            return self.number(1.0)
        if self._unsigned(base) or (order is not None and order % 1):
            return do("exp", do("*", exponent, do("log", base)))
        one, two = self.number(1.0), self.number(2.0)
        parity = do("-", one, do("*", two, do("mod", exponent, two)))
        whole = do("==", exponent, do("floor", exponent))
        signed = do("where", whole, parity, self.number(math.nan))
        sign = do("where", do(">=", base, self.number(0.0)), one, signed)
        size = do("abs", base)
        if base == exponent:
            return do("*", sign, do("exp", do("*", do("sign", base), self.step(op.X_LOG_X, size))))
        return do("*", sign, self._power(size, exponent))

    def _angle(self, rise: int, run: int) -> int:
        do, zero, half_turn = self.operation, self.number(0.0), self.irrational(math.pi)
        back = do("where", do(">=", rise, zero), half_turn, do("negate", half_turn))
        level = do("+", do("atan", do("/", rise, run)), do("where", do(">", run, zero), zero, back))
        quarter = do("*", do("sign", rise), self.irrational(math.pi / 2))
        steep = do("-", quarter, do("atan", do("/", run, rise)))
        steep = do("where", do("==", rise, zero), zero, steep)
        angle = do("where", do(">", do("abs", run), do("abs", rise)), level, steep)
        return self.clip(angle, do("negate", half_turn), half_turn)
