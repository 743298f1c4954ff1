"""Bounds near points where a formula reads 0/0 or 0·∞, which intervals alone call infinite."""

from functools import partial, reduce
from itertools import permutations

from ..formula.program import Program
from . import opcodes as op
from .code import Code

_LOGARITHMS = ("log", "log2", "log10")
_LOGS = (op.LOG, op.FINITE_LOG)
_KEEP_INFINITY = ("+", "-", "*", "negate", "square", "abs")
# Of an expression that is searched for a pattern.
MOST_PARTS = 24


def finite_logarithms(program: Program) -> set[int]:
    """Return the logarithms that leave the payoff with no finite value wherever they meet 0.

    Such a point is no action's payoff, so the argument can be taken as at least the least double.
    """
    tamed: set[int] = set()
    plan = list(program.needed([program.result]))
    for place, _, step in reversed(plan):
        if place in tamed or step.name not in (*_KEEP_INFINITY, "/", "where"):
            tamed.update(step.arguments)
        elif step.name in ("/", "where"):
            tamed.add(step.arguments[step.name == "/"])
    return {place for place, _, step in plan if step.name in _LOGARITHMS and place not in tamed}


def entropy_product(code: Code, product: int) -> int | None:
    """Return a product with the factors a and log(a), or a and log(a/b), by way of z·log(z)."""
    factors = _factors(code, product)
    for factor in factors:
        if code.instructions[factor].opcode not in _LOGS:
            continue
        (argument,) = code.instructions[factor].arguments
        inner = code.instructions[argument]
        top, *rest = inner.arguments[::2] if inner.opcode == op.DIVIDE else (argument,)
        if top in factors:
            factors.remove(factor)
            factors.remove(top)
            whole = code.step(op.X_LOG_X, argument)
            return reduce(partial(code.operation, "*"), factors + rest, whole)
    return None


def _factors(code: Code, place: int) -> list[int]:
    factors: list[int] = []
    pending = [place]
    while pending and len(pending) + len(factors) <= MOST_PARTS:
        found = code.instructions[pending[-1]]
        if found.opcode in (op.MULTIPLY, op.NEGATE):
            pending[-1:] = (
                found.arguments if found.arguments[1:] else (*found.arguments, code.number(-1.0))
            )
        else:
            factors.append(pending.pop())
    return factors + pending


def bounded_quotient(code: Code, top: int, bottom: int) -> int | None:
    """Return instructions whose interval holds top/bottom, and is finite near a common zero."""
    do, above, below = code.operation, code.instructions[top], code.instructions[bottom]
    one, terms = code.number(1.0), _terms(code, bottom)
    if (above.opcode, above.arguments) == (op.ABS, (bottom,)):
        return do("sign", bottom)
    if (below.opcode, below.arguments) == (op.ABS, (top,)):
        return do("sign", top)
    if ratio := _multiple(code, top, bottom) or _mean_slope(code, top, bottom):
        return ratio
    if ratio := _multiple(code, bottom, top) or _mean_slope(code, bottom, top):
        return do("/", one, ratio)
    for term in terms if len(terms) > 1 else ():
        if factor := _multiple(code, term, top):
            terms.remove(term)
            return do("/", one, do("+", factor, do("/", code.total(terms), top)))
    if above.opcode == op.MULTIPLY and sorted(do("square", a) for a in above.arguments) == sorted(
        terms
    ):
        return code.between(-0.5, 0.5)
    if below.opcode == op.SQRT and do("square", top) in _terms(code, below.arguments[0]):
        share = bounded_quotient(code, do("square", top), below.arguments[0])
        return share and do("*", do("sign", top), do("sqrt", share))
    if below.opcode == op.MULTIPLY and len(code.needed(bottom)) <= MOST_PARTS:
        for part, rest in (below.arguments, below.arguments[::-1]):
            if inner := bounded_quotient(code, top, part):
                return do("/", inner, rest)
    if above.opcode == op.SQUARE and below.opcode == op.SQUARE:
        root = bounded_quotient(code, above.arguments[0], below.arguments[0])
        return root and do("square", root)
    if above.opcode == op.NEGATE:
        inner = bounded_quotient(code, above.arguments[0], bottom)
        return inner and do("negate", inner)
    if above.opcode in (op.ADD, op.SUBTRACT, op.MULTIPLY, op.SQUARE) and above.reads & below.reads:
        a, b = above.arguments[0], above.arguments[-1]
        over_a, over_b = (_of_part(code, part, bottom) for part in (a, b))
        if above.opcode in (op.ADD, op.SUBTRACT):
            return over_a and over_b and code.step(above.opcode, over_a, over_b)
        return do("*", over_a, b) if over_a else over_b and do("*", a, over_b)
    return None


def _of_part(code: Code, part: int, bottom: int) -> int | None:
    return bounded_quotient(code, part, bottom) if len(code.needed(part)) <= MOST_PARTS else None


def _terms(code: Code, place: int) -> list[int]:
    terms, pending = [], [place]
    while pending:
        found = code.instructions[code.unclipped.get(pending[-1], pending[-1])]
        if found.opcode == op.ADD:
            pending[-1:] = found.arguments
        else:
            terms.append(pending.pop())
    return terms


def _multiple(code: Code, place: int, of: int) -> int | None:
    """Return the constant that one step is of another, if it plainly is a multiple."""
    found = code.instructions[place]
    if place == of or (found.opcode, found.arguments) == (op.NEGATE, (of,)):
        return code.number(1.0 if place == of else -1.0)
    for factor, other in permutations(found.arguments, 2) if found.opcode == op.MULTIPLY else ():
        if other == of and code.value(factor):
            return factor
    return None


def _vanishing(code: Code, place: int) -> tuple[int, int, float]:
    """Read a step as sign·f(a). exp(a) − 1 is expm1, and log(1 + a) is log1p."""
    found, one = code.instructions[place], code.number(1.0)
    others = [argument for argument in found.arguments if argument != one]
    inner = code.instructions[others[0]] if len(others) == 1 else None
    if inner and found.opcode == op.SUBTRACT and inner.opcode == op.EXP:
        return op.EXPM1, inner.arguments[0], -1.0 if found.arguments[0] == one else 1.0
    if inner and found.opcode in _LOGS and inner.opcode == op.ADD and one in inner.arguments:
        return op.LOG1P, inner.arguments[inner.arguments[0] == one], 1.0
    return found.opcode, (found.arguments or (place,))[0], 1.0


def _mean_slope(code: Code, top: int, bottom: int) -> int | None:
    """Return an interval for f(c·z)/z, which is c times f′ somewhere between 0 and c·z."""
    opcode, argument, sign = _vanishing(code, top)
    factor = _multiple(code, argument, bottom)
    slope = factor and _slope(code, opcode, code.operation("*", code.between(0.0, 1.0), argument))
    if not (factor and slope):
        return None
    return code.operation("*", code.operation("*", code.number(sign), factor), slope)


def _slope(code: Code, opcode: int, between: int) -> int | None:
    """Return f′, for the functions that are 0 at 0."""
    do, one = code.operation, code.number(1.0)
    if opcode in (op.SIN, op.SINH, op.EXPM1):
        return code.step({op.SIN: op.COS, op.SINH: op.COSH, op.EXPM1: op.EXP}[opcode], between)
    if opcode == op.LOG1P:
        return do("/", one, do("+", one, between))
    if opcode == op.ATAN:
        return do("/", one, do("+", one, do("square", between)))
    if opcode == op.TANH:
        return do("-", one, do("square", do("tanh", between)))
    return None
