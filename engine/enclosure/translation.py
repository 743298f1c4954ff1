"""Turn a formula's program into instructions, using what its comparisons say in each case."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from ..formula.program import Program
from . import opcodes as op
from .code import Code
from .marks import DOUBTFUL
from .singularities import bounded_quotient, entropy_product, finite_logarithms

# The signs of a − b for which each comparison of a with b is true.
_TRUE = {"<": {-1}, "<=": {-1, 0}, "==": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}
_SIGNS = frozenset({-1, 0, 1})
_DEFINED_EVERYWHERE = ("+", "-", "*", "negate", "square", "abs", "min", "max")
MOST_SHARED_THRESHOLDS = 2

Pair = tuple[int, int]
# The signs that a − b is known to have, for some pairs of steps.
Facts = Mapping[Pair, frozenset[int]]


class Translation:
    """`axes` gives each of the program's coordinates its place, and the first `own` are a cell's.

    `mending` spends more instructions on 0/0 and on branches that are singular beyond their case.
    `straight` says that shortest paths are straight.
    """

    def __init__(
        self, program: Program, axes: Sequence[int], own: int, mending: bool, straight: bool
    ):
        self._program, self._axes, self._own = program, axes, own
        self._mending, self._straight = mending, straight
        self._finite = finite_logarithms(program) if mending else set()
        self._zero = program.number(0.0)
        self.code = Code(len(axes))
        self._cases = self._shared_thresholds()[:MOST_SHARED_THRESHOLDS]
        self.result = self._by_cases(self._cases, {})

    def _pair(self, place: int) -> tuple[Pair, int]:
        """Return the steps that a switch compares, in order, and −1 if that swaps them."""
        steps = self._program.steps
        arguments = steps[place].arguments
        if steps[place].name == "sign":
            inner = steps[arguments[0]]
            arguments = inner.arguments if inner.name == "-" else (arguments[0], self._zero)
        a, b = arguments
        return ((a, b), 1) if a <= b else ((b, a), -1)

    def _shared_thresholds(self) -> list[Pair]:
        """List the slanted thresholds that several switches share, as in (a < b)·p + (a ≥ b)·q.

        No cut decides these, and each switch taken alone would allow p + q.
        """
        program = self._program
        plan = list(program.needed([program.result]))
        tests = {step.arguments[0] for *_, step in plan if step.name == "where"}
        switches = [place for place, _, step in plan if step.name in (*_TRUE, "sign")]
        counts = Counter(self._pair(place)[0] for place in switches)
        numbers = {self._pair(place)[0] for place in switches if place not in tests}
        shared = []
        for pair in (pair for pair, count in counts.most_common() if count > 1 and pair in numbers):
            parts = [step for *_, step in program.needed(pair)]
            inputs = {*pair, *(argument for step in parts for argument in step.arguments)}
            moving = [at for at in inputs if at < len(self._axes) and self._axes[at] < self._own]
            if len(moving) > 1 and all(step.name in _DEFINED_EVERYWHERE for step in parts):
                shared.append(pair)
        return shared

    def _by_cases(self, pairs: list[Pair], facts: Facts) -> int:
        if not pairs:
            return self._visit(self._program.result, facts)
        below, on, above = (
            self._by_cases(pairs[1:], {**facts, pairs[0]: frozenset({sign})}) for sign in (-1, 0, 1)
        )
        do, (a, b) = self.code.operation, (self._visit(place, {}) for place in pairs[0])
        return do("where", do("<", a, b), below, do("where", do(">", a, b), above, on))

    def _visit(self, target: int, facts: Facts) -> int:
        steps, wanted = self._program.steps, {target}
        for place in range(target, -1, -1):
            if place in wanted and steps[place].players:
                apart = self._mending and steps[place].name == "where"
                wanted.update(steps[place].arguments[: 1 if apart else None])
        places: dict[int, int] = {}
        for place in sorted(wanted):
            places[place] = self._translate(place, places, facts)
            if self._mending and facts and steps[place].players:
                kept = self._within(place, places[place], facts)
                self.code.unclipped[kept], places[place] = places[place], kept
        return places[target]

    def _translate(self, place: int, places: dict[int, int], facts: Facts) -> int:
        step, code = self._program.steps[place], self.code
        if not step.players:
            return code.number(float(step.value))
        if not step.name:
            return self._axes[place]
        if step.name in (*_TRUE, "sign") and self._pair(place)[0] in facts:
            pair, turn = self._pair(place)
            signs = [turn * sign for sign in facts[pair]]
            values = set(signs if step.name == "sign" else (s in _TRUE[step.name] for s in signs))
            if len(values) == 1 and pair in self._cases:
                return code.number(float(values.pop()))
        if step.name == "where" and self._mending:
            test, *branches = step.arguments
            cases = (self._given(test, truth, facts) for truth in (True, False))
            return code.operation("where", places[test], *map(self._visit, branches, cases))
        arguments = [places[argument] for argument in step.arguments]
        if step.name == "geodesic":
            return self._geodesic(step.arguments, arguments)
        if place in self._finite:
            logarithm = code.step(op.FINITE_LOG, *arguments)
            base = math.log(int(step.name[3:])) if step.name[3:] else None
            return code.operation("*", logarithm, code.irrational(1 / base)) if base else logarithm
        # distance^2 has no kink, although its root does. Mending needs the square as it is written.
        if step.name == "square" and not self._mending and (inner := code.radicand(*arguments)):
            return inner
        plain = code.operation(step.name, *arguments)
        bounded = None
        if self._mending and step.name == "*":
            bounded = entropy_product(code, plain)
        elif self._mending and step.name == "/":
            bounded = bounded_quotient(code, *arguments)
            if not bounded and self._ordered(step.arguments[0], step.arguments[1], facts):
                proper = code.operation(">=", arguments[0], code.number(0.0))
                bounded = code.operation("where", proper, code.between(0.0, 1.0), plain)
        return code.step(op.MEET, plain, bounded) if bounded else plain

    def _given(self, test: int, truth: bool, facts: Facts) -> Facts:
        """Return what is known in a branch, of the sides of its test that have values."""
        step = self._program.steps[test]
        if step.name == ("and" if truth else "or"):
            return self._given(
                step.arguments[0], truth, self._given(step.arguments[1], truth, facts)
            )
        if step.name not in _TRUE:
            return facts
        pair, turn = self._pair(test)
        signs = {turn * sign for sign in _SIGNS if (sign in _TRUE[step.name]) == truth}
        return {**facts, pair: facts.get(pair, _SIGNS) & signs}

    def _within(self, place: int, made: int, facts: Facts) -> int:
        """Keep a step to the side of a threshold that the facts put it on."""
        steps, code = self._program.steps, self.code
        for (first, second), signs in facts.items():
            for a, b, turn in ((first, second, 1), (second, first, -1)):
                side = "max" if -turn not in signs else "min" if turn not in signs else ""
                limit, sized = steps[b].value, steps[a].name == "abs"
                # Where the two may be equal, their difference is a positive zero.
                zero = -0.0 if side == "min" and 0 not in signs else 0.0
                if side and steps[place].name == "-" and steps[place].arguments == (a, b):
                    made = code.operation(side, code.fence(zero), made)
                elif side and limit is not None and place == a:
                    made = code.operation(side, code.fence(float(limit) or zero), made)
                elif side == "min" and limit and sized and steps[a].arguments == (place,):
                    made = code.operation("min", code.fence(float(limit)), made)
                    made = code.operation("max", code.fence(-float(limit)), made)
        return made

    def _ordered(self, a: int, b: int, facts: Facts) -> bool:
        """Say whether a ≤ b is known: from a test, or as the least and the greatest of a pair."""
        steps, turn = self._program.steps, 1 if a <= b else -1
        extremes = (steps[a].name, steps[b].name) == ("min", "max")
        if extremes and set(steps[a].arguments) == set(steps[b].arguments):
            return True
        return turn not in facts.get((min(a, b), max(a, b)), _SIGNS)

    def _geodesic(self, written: tuple[int, ...], arguments: list[int]) -> int:
        code, half = self.code, len(arguments) // 2
        start, end = arguments[:half], arguments[half:]
        if self._straight:
            apart = [code.operation("-", a, b) for a, b in zip(start, end, strict=True)]
            squares = code.total(code.operation("square", each) for each in apart)
            length = code.operation("sqrt", squares)
        else:
            moves = any(code.instructions[each].reads % (1 << self._own) for each in end)
            length = code.step(op.GEODESIC, *(end + start if moves else start + end))
        steps = self._program.steps
        # A point that the formula computes may fall outside, where there is no path.
        if any(steps[each].name and steps[each].players for each in written):
            return code.operation("+", length, code.number(0.0, DOUBTFUL))
        return length
