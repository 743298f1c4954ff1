"""Bounds near points where a formula reads 0/0 or 0·∞, which intervals alone call infinite."""

from functools import partial, reduce

from ..formula.program import Program
from . import opcodes as op
from .code import Code

_LOGARITHMS = ("log", "log2", "log10")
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
        if code.instructions[factor].opcode not in (op.LOG, op.FINITE_LOG):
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
    one = code.number(1.0)
    if top == bottom:
        return one
    if above.arguments == (bottom,) and (slope := _mean_slope(code, above.opcode, bottom)):
        return slope
    if below.arguments == (top,) and (slope := _mean_slope(code, below.opcode, top)):
        return do("/", one, slope)
    terms = _terms(code, bottom)
    if top in terms:
        terms.remove(top)
        return do("/", one, do("+", one, do("/", code.total(terms), top)))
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


def _mean_slope(code: Code, opcode: int, a: int) -> int | None:
    """Return an interval for f(a)/a, which is f′ somewhere between 0 and a."""
    do, one = code.operation, code.number(1.0)
    between = do("*", code.between(0.0, 1.0), a)
    if opcode == op.ABS:
        return do("sign", a)
    if opcode in (op.SIN, op.SINH, op.EXPM1):
        return code.step({op.SIN: op.COS, op.SINH: op.COSH, op.EXPM1: op.EXP}[opcode], between)
    if opcode == op.LOG1P:
        return do("/", one, do("+", one, between))
    if opcode == op.ATAN:
        return do("/", one, do("+", one, do("square", between)))
    if opcode == op.TANH:
        return do("-", one, do("square", do("tanh", between)))
    return None
