"""Draw formulas and cells, and check their enclosures against arithmetic of 400 bits.

Run as a module with NUMBA_DISABLE_JIT=1, it counts the complaints with each of some faults put in.
"""

import copy
import operator
import sys
from fractions import Fraction
from itertools import product

import numpy as np
from mpmath import mp, mpf

from engine.domains.registry import read_domain
from engine.enclosure import forms
from engine.enclosure.marks import DOUBTFUL, OPEN_ABOVE, OPEN_BELOW, UNDEFINED
from engine.enclosure.maximiser import BOTH, Maximiser
from engine.formula.operations import OPERATIONS
from engine.formula.program import Program
from engine.types import Mixture

mp.prec = 400

_TESTS = {"<": "lt", "<=": "le", "==": "eq", ">": "gt", ">=": "ge", "!=": "ne"}
EXACT = {
    **{name: getattr(mp, name, None) for name in OPERATIONS},
    **{name: getattr(operator, word) for name, word in _TESTS.items()},
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "pow": operator.pow,
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "square": lambda a: a * a,
    "cbrt": lambda a: mp.sign(a) * mp.cbrt(abs(a)),
    "log2": lambda a: mp.log(a, 2),
    "mod": lambda a, b: a - b * mp.floor(a / b),
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "where": lambda test, a, b: a if test else b,
}
BINARY = (*"+-*/", "pow", "min", "max", "mod", "atan2", *_TESTS)
NUMBERS = (0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 0.1, -0.3, 7.25, 1e-3, 1e3)


class BeyondRealsError(Exception):
    """A step is infinite, vast or so near a limit that 400 bits cannot tell them apart."""


def _apply(name, arguments):
    if name in _TESTS and any(map(mp.isnan, arguments)):
        return mpf(name == "!=")
    if name != "where" and any(map(mp.isnan, arguments)):
        return mp.nan
    if any(abs(each) > 1e4 for each in arguments) and name in (
        "exp",
        "expm1",
        "sinh",
        "cosh",
        "pow",
    ):
        raise BeyondRealsError
    if name in ("erf", "tanh", "expm1") and abs(arguments[0]) > 12:
        raise BeyondRealsError
    try:
        value = mp.mpmathify(EXACT[name](*arguments) * 1)
    except ZeroDivisionError:
        raise BeyondRealsError from None
    if mp.isinf(value) or abs(value) > 1e100 or 0 < abs(value) < 1e-100:
        raise BeyondRealsError
    return mp.nan if isinstance(value, mp.mpc) else value


def exact_value(program, point):
    values = [each if each is None else mpf(each) for each in program.start(point)]
    for place, _, step in program.needed([program.result]):
        values[place] = _apply(step.name, [values[each] for each in step.arguments])
    return values[program.result]


def draw_program(rng, outermost, sizes):
    """Return a formula whose last step is the one named, of arguments up to two steps deep."""
    program = Program("", sizes)

    def test(depth):
        return build(rng.choice(list(_TESTS)), depth)

    def leaf():
        moving = rng.random() < 0.7
        return int(rng.integers(sum(sizes))) if moving else program.number(rng.choice(NUMBERS))

    def part(depth):
        if depth <= 0 or rng.random() < 0.3:
            return leaf()
        return build(rng.choice(list("+-*") if rng.random() < 0.6 else list(OPERATIONS)), depth - 1)

    def build(name, depth):
        if name in ("and", "or"):
            return program.step(name, test(depth - 1), test(depth - 1))
        if name == "where":
            return program.step(name, test(depth - 1), part(depth), part(depth))
        return program.step(name, *(part(depth) for _ in range(1 + (name in BINARY))))

    while not program.steps[result := build(outermost, 2)].players:
        pass
    program.result = result
    return program


def draw_cell(rng, axes):
    """Return sides from a point's to several units wide, often on round numbers, some ends open."""
    left = np.where(rng.random(axes) < 0.4, rng.choice(NUMBERS[:9], axes), rng.uniform(-2, 3, axes))
    widths = rng.choice([0, 1e-15, 1e-9, 1e-4, 0.01, 0.1, 0.5, 4], 1) * rng.choice([1, 0.3], axes)
    left = np.where(rng.random(axes) < 0.3, left - widths, left)
    right = left + widths
    return np.array(
        [left, right, rng.integers(4, size=axes) * (left < right) * (rng.random() < 0.4)]
    )


def points_in(rng, cell):
    """Yield the corners, or reals a hair inside open ones, the centre and other reals."""
    ends = [(mpf(left), mpf(right), int(marks)) for left, right, marks in cell.T]
    hair = mpf(2) ** -90
    shares = [(hair * (marks & OPEN_BELOW), 1 - hair * (marks & OPEN_ABOVE)) for *_, marks in ends]
    corners = list(product(*shares))
    chosen = [corners[at] for at in rng.permutation(len(corners))[:4]]
    for share in (*chosen, [0.5] * len(ends), *rng.uniform(0.001, 0.999, (3, len(ends)))):
        yield [
            left + (right - left) * mpf(s) for (left, right, _), s in zip(ends, share, strict=True)
        ]


def enclose(maximiser, cell, sign, opponent):
    """Return the bound on one cell, uncut, and the machine as that left it."""
    maximiser = copy.deepcopy(maximiser)
    machine = maximiser.assembly.machine(len(opponent.weights))
    maximiser.assembly.machine = lambda atoms: machine
    maximiser.layout.whole = np.array(cell, float)
    return maximiser.maximise(sign, opponent, tolerance=0.0, work=0.0).bound, machine


def polynomial(machine, lane, point):
    """Return the value of the result's polynomial at a point of the cell."""
    form, e = machine.forms[machine.result, :, lane], []
    for axis in np.flatnonzero(machine.variable_of >= 0):
        centre, radius = machine.forms[axis, [forms.CENTRE, forms.LINEAR], 0]
        e.append((point[axis] - mpf(centre)) / mpf(radius) if radius else mpf(0))
    monomials = [*e, *(e[i] * e[j] for i, j in machine.pairs)]
    return mpf(form[forms.CENTRE]) + mp.fdot(map(mpf, form[forms.SLOPES :]), monomials)


def complaint(machine, lane, point, value):
    """Say what is untrue of a lane's enclosure, given the value at a point."""
    form, marks = machine.forms[machine.result, :, lane], machine.marks[machine.result, lane]
    if mp.isnan(value):
        return "undefined" if machine.marking and not marks & DOUBTFUL else None
    low, high, error = map(mpf, form[[forms.LOW, forms.HIGH, forms.ERROR]])
    if not low <= value <= high or marks & UNDEFINED:
        return "interval"
    if machine.marking and (
        (value == low and marks & OPEN_BELOW) or (value == high and marks & OPEN_ABOVE)
    ):
        return "open end"
    return None if abs(value - polynomial(machine, lane, point)) <= error else "polynomial"


def check_operation(name, count):
    """Return complaints about some formulas that end in an operation, and the values checked."""
    rng, complaints, checked = np.random.default_rng(list(name.encode())), [], 0
    for _ in range(count):
        sizes = int(rng.integers(1, 4)), 1
        program, player = draw_program(rng, name, sizes), rng.choice([0, 0, 1, BOTH])
        domains = [read_domain({"kind": "box", "bounds": [[-9, 19]] * size}) for size in sizes]
        maximiser = Maximiser(program, tuple(domains), player, mending=rng.random() < 0.3)
        axes = (*sizes, sum(sizes))[player]
        for _ in range(3):
            cell, sign = draw_cell(rng, axes), rng.choice([-1.0, 1.0])
            atoms = rng.choice([*NUMBERS[:9], *cell[:2].flat, rng.normal()], (2, sum(sizes) - axes))
            opponent = Mixture.of(atoms, rng.random(2) + 0.1)
            bound, machine = enclose(maximiser, cell, sign, opponent)
            for point in points_in(rng, cell):
                pairs = [[*atom, *point] if player == 1 else [*point, *atom] for atom in atoms]
                try:
                    values = [exact_value(program, pair) for pair in pairs]
                except BeyondRealsError:
                    continue
                found = [complaint(machine, lane, point, values[lane]) for lane in range(2)]
                mean = mp.fdot(map(mpf, opponent.weights), values) / mp.fsum(opponent.weights)
                found.append("sum" if mpf(sign) * mean > mpf(bound) else None)
                complaints += [(each, program, cell, atoms, point) for each in found if each]
                checked += not mp.isnan(mean)
    return complaints, checked


def _replace_everywhere(**replacements):
    for name, module in list(sys.modules.items()):
        for key in (
            replacements.keys() & vars(module) if name.startswith("engine.enclosure.") else ()
        ):
            setattr(module, key, replacements[key])


def _fused(a, b, c):
    if not np.isfinite([a, b, c, a * b]).all():
        return a * b + c
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def _without_remainder(out, a, lane, about, terms, error, approximate=forms.approximate):
    approximate(out, a, lane, about, terms, 0.0)


FAULTS = {
    "none": {},
    "intervals-rounded-to-nearest": {"raised": lambda rounded, lost: rounded},
    "polynomials-not-rounded": {"ROUNDING": 0.0, "ALLOWANCE": 0.0},
    "no-remainder": {"approximate": _without_remainder},
}

if __name__ == "__main__":
    with np.errstate(all="ignore"):
        for fault, replacements in FAULTS.items():
            modules = [sys.modules[f"engine.enclosure.{name}"] for name in ("rounding", "forms")]
            kept = {key: getattr(modules[key == "approximate"], key) for key in replacements}
            _replace_everywhere(fused=_fused, **replacements)
            print(fault, sum(len(check_operation(name, 6)[0]) for name in ("+", "/", "exp", "sin")))
            _replace_everywhere(**kept)
