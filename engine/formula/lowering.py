"""Give a tree its meaning in a game: names get values, and points become their coordinates."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise

import numpy as np

from ..errors import InputError, quoted, suggest
from .doubts import ONE_PAYOFF
from .hints import run_together
from .operations import Metric, Operation, geodesic
from .parser import blame_comma, parse
from .program import Program
from .tree import MiscountError, Node, fault, fold, walk
from .vocabulary import CONSTANTS, COORDINATE

# The steps that hold a point's coordinates. A number is a point with one.
Value = tuple[int, ...]

# Sums are written out term by term. These keep that to about the work of the longest formula.
MOST_STEPS, MOST_TERMS = 4000, 5000
LARGEST_FACTORIAL = 170


@dataclass(frozen=True, slots=True)
class PricedMetric:
    """The metric behind `geodesic`, and its cost for one pair of points."""

    metric: Metric
    cost: float


def lower(
    text: str,
    sizes: tuple[int, int],
    parameters: Mapping[str, float],
    paths: Callable[[], PricedMetric] | None = None,
) -> Program:
    """Return a formula's program, for players with `sizes` coordinates."""
    tree = parse(text)
    lowering = _Lowering(Program(text, sizes), parameters, paths)
    try:
        if tree.kind == "point" and all(map(_has_players, tree.parts)):
            raise MiscountError(ONE_PAYOFF, tree.span)
        lowering.program.result = lowering.single(tree, lowering.lowered(tree))
    except MiscountError as error:
        raise blame_comma(error, text) from None
    return lowering.program


def _has_players(tree: Node) -> bool:
    return any(COORDINATE.fullmatch(node.word) for node in walk(tree))


class _Lowering:
    def __init__(
        self,
        program: Program,
        parameters: Mapping[str, float],
        paths: Callable[[], PricedMetric] | None,
    ):
        self.program, self.parameters, self.paths = program, parameters, paths
        self.step, self.number = program.step, program.number
        self.geodesics: dict[bool, Operation] = {}
        self.indices: dict[str, int] = {}
        self.terms = 0.0

    def lowered(self, tree: Node) -> Value:
        return fold(tree, self.value, whole="series")

    def shown(self, node: Node) -> str:
        return quoted(self.program.text[slice(*node.span)])

    def single(self, node: Node, value: Value) -> int:
        if len(value) == 1:
            return value[0]
        player = node.word if node.kind == "name" else "x"
        raise MiscountError(
            f"{self.shown(node)} is a point with {len(value)} coordinates, where a number is "
            f"needed. Use {player}1, {player}2 and so on, distance(x, y) or dot(x, y).",
            node.span,
        )

    def alike(self, node: Node, a: Value, b: Value) -> list[tuple[int, int]]:
        if len(a) != len(b):
            sizes = f"{len(a)} and with {len(b)} coordinates"
            raise MiscountError(f"{self.shown(node)} mixes points with {sizes}.", node.span)
        return list(zip(a, b, strict=True))

    def value(self, node: Node, parts: list[Value]) -> Value:
        self.program.span = node.span
        match node.kind:
            case "number":
                return (self.number(float(node.word)),)
            case "name":
                return self.name(node)
            case "index":
                return self.indexed(node)
            case "series":
                return self.series(node)
            case "negate":
                return tuple(self.step("negate", part) for part in parts[0])
            case "sum" | "product":
                return self.arithmetic(node, parts)
            case "call" if node.word in ("abs", "norm", "dot", "distance", "geodesic"):
                return (self.measure(node, parts),)
        numbers = [self.single(*pair) for pair in zip(node.parts, parts, strict=True)]
        match node.kind:
            case "point":
                return tuple(numbers)
            case "power":
                return (self.power(*numbers),)
            case "factorial":
                return (self.factorial(node, *numbers),)
            case "not":
                return (self.step("==", numbers[0], self.number(0.0)),)
            case "compare":
                pairs = zip(node.operators, pairwise(numbers), strict=True)
                return (self.chain("and", [self.step(sign, *pair) for sign, pair in pairs]),)
            case "and" | "or":
                return (self.chain(node.kind, [self.truth(number) for number in numbers]),)
        return (self.function(node.word, *numbers),)

    def power(self, base: int, exponent: int) -> int:
        # The first term of a series often has x^0, which is 1 even where x is negative.
        zeroth = self.program.steps[exponent].value == 0
        return self.number(1.0) if zeroth else self.program.power(base, exponent)

    def whole(self, node: Node, number: int, noun: str) -> int:
        value = self.program.steps[number].value
        if value is None or not (np.isfinite(value) and value == round(value)):
            found = "depends on the players" if value is None else f"is {value:.10g}"
            raise fault(
                f"{noun} must be a whole number, but {self.shown(node)} {found}.", node.span
            )
        return int(value)

    def factorial(self, node: Node, number: int) -> int:
        count = self.whole(node.parts[0], number, "The number before !")
        if not 0 <= count <= LARGEST_FACTORIAL:
            message = f"Factorials go from 0! to {LARGEST_FACTORIAL}!, and this is {count:.10g}!."
            raise fault(message, node.span)
        return self.number(float(math.factorial(count)))

    def indexed(self, node: Node) -> Value:
        player, _, index = node.word.rpartition("_")
        value = self.indices[index]
        if not player:
            return (self.number(float(value)),)
        if not 1 <= value <= (size := self.program.sizes[player == "y"]):
            message = (
                f"There is no {player}_{value}: that player's coordinates go from 1 to {size}."
            )
            raise fault(message, node.span)
        return self.name(Node("name", word=f"{player}{value}"))

    def series(self, node: Node) -> Value:
        *limits, term = node.parts
        first, last = (
            self.whole(each, self.single(each, self.lowered(each)), "A limit") for each in limits
        )
        if last < first - 1 and not self.indices:
            raise fault(
                f"The limits {first} and {last} are reversed: put the lower first.", node.span
            )
        # A long term counts as several, since even a constant one takes time to work out.
        self.terms += max(min(last - first + 1, 1e9), 0) * max(1, len(list(walk(term))) / 20)
        outer, terms = self.indices, []
        for index in range(first, last + 1):
            if self.terms > MOST_TERMS or len(self.program.steps) > MOST_STEPS:
                raise fault(
                    f"This is too long when written out: a formula may have {MOST_TERMS:,} terms "
                    f"and {MOST_STEPS:,} steps. Use fewer terms.",
                    node.span,
                )
            self.indices = outer | {node.word: index}
            terms.append(self.single(term, self.lowered(term)))
        self.indices, self.program.span = outer, node.span
        (operator,) = node.operators
        return (self.chain(operator, terms) if terms else self.number(float(operator == "*")),)

    def chain(self, operation: str, numbers: list[int]) -> int:
        return reduce(partial(self.step, operation), numbers)

    def truth(self, number: int) -> int:
        """Make a bare number's test against 0 a step of its own, so that its jump is seen."""
        tested = self.program.steps[number].name in ("<", "<=", ">", ">=", "==", "!=", "and", "or")
        return number if tested else self.step("!=", number, self.number(0.0))

    def name(self, node: Node) -> Value:
        if coordinate := COORDINATE.fullmatch(node.word):
            player, size = coordinate[1], self.program.sizes[coordinate[1] == "y"]
            first = self.program.sizes[0] if player == "y" else 0
            if not coordinate[2]:
                return tuple(range(first, first + size))
            if int(coordinate[2]) <= size:
                return (first + int(coordinate[2]) - 1,)
            has = f"{size} coordinates, {player}1 to {player}{size}"
            if size == 1:
                has = f"one coordinate, {player}. For a power, write {player}^2"
            raise fault(f"There is no {quoted(node.word)}: that player has {has}.", node.span)
        value = CONSTANTS.get(node.word, self.parameters.get(node.word))
        if value is None:
            advice = suggest(node.word, self.parameters)
            if meant := run_together(node.word):
                advice = f"Did you mean {meant}?"
            elif not advice.startswith("Did"):
                advice = 'Give it one under "parameters". The players are x and y.'
            raise fault(f"The parameter {quoted(node.word)} has no value. {advice}", node.span)
        return (self.number(value),)

    def arithmetic(self, node: Node, parts: list[Value]) -> Value:
        """Add points to points, and multiply or divide them by numbers."""
        total = parts[0]
        for sign, part, value in zip(node.operators, node.parts[1:], parts[1:], strict=True):
            if sign in "+-":
                pairs = self.alike(node, total, value)
            elif sign == "*" and len(total) == 1:
                pairs = [(total[0], number) for number in value]
            else:
                pairs = [(number, self.single(part, value)) for number in total]
            total = tuple(self.step(sign, *pair) for pair in pairs)
        return total

    def length(self, point: list[int]) -> int:
        if len(point) == 1:
            return self.step("abs", point[0])
        return self.step("sqrt", self.chain("+", [self.step("square", part) for part in point]))

    def measure(self, node: Node, points: list[Value]) -> int:
        if len(points) == 1:
            return self.length(list(points[0]))
        if node.word == "geodesic":
            return self.geodesic(node, points)
        pairs = self.alike(node, *points)
        if node.word == "dot":
            return self.chain("+", [self.step("*", *pair) for pair in pairs])
        return self.length([self.step("-", *pair) for pair in pairs])

    def geodesic(self, node: Node, points: list[Value]) -> int:
        if self.paths is None:
            raise fault("geodesic needs the domains of a game.", node.span)
        try:
            paths = self.paths()
        except InputError as error:
            raise fault(str(error), node.span) from None
        players = self.name(Node("name", word="x")), self.name(Node("name", word="y"))
        may_stray = False
        for part, point in zip(node.parts, points, strict=True):
            self.alike(node, point, players[0])
            fixed = [self.program.steps[place].value for place in point]
            if any(value is None for value in fixed):
                may_stray |= point not in players
            elif not (np.isfinite(fixed).all() and paths.metric.contains(np.array([fixed])).all()):
                where = ", ".join(f"{value:.10g}" for value in fixed)
                message = f"The point ({where}) is outside the domains, so no path leads to it."
                raise fault(message, part.span)
        made = geodesic(paths.metric, paths.cost, may_stray)
        return self.step(self.geodesics.setdefault(may_stray, made), *points[0], *points[1])

    def function(self, name: str, a: int, *rest: int) -> int:
        step, number = self.step, self.number
        match name:
            case "min" | "max":
                return self.chain(name, [a, *rest])
            case "hypot":
                return self.length([a, *rest])
            case "pow":
                return self.power(a, *rest)
            case "where":
                return step("where", self.truth(a), *rest)
            case "clip":
                return step("min", step("max", a, rest[0]), rest[1])
            case "log" if rest:
                return step("/", step("log", a), step("log", *rest))
            # As quotients, these show their poles to the search for them.
            case "tan":
                return step("/", step("sin", a), step("cos", a))
            case "cot":
                return step("/", step("cos", a), step("sin", a))
            case "sec" | "csc":
                return step("/", number(1.0), step("cos" if name == "sec" else "sin", a))
            case "sigmoid":
                return step(
                    "/", number(1.0), step("+", number(1.0), step("exp", step("negate", a)))
                )
            case "relu":
                return step("max", a, number(0.0))
            case "step":
                return step("*", number(0.5), step("+", step("sign", a), number(1.0)))
            case "round":
                return step("floor", step("+", a, number(0.5)))
        return step(name, a, *rest)
