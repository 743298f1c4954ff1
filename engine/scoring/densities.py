"""Uniform play and densities, as weighted points that stand for them."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial

import numpy as np

from .. import digits
from ..domains.base import Domain
from ..domains.staggering import evenly_spread
from ..formula.lowering import lower
from ..formula.payoff import Payoff
from ..inputs import InputError, quoted
from ..solver.strategy import cell_points, is_line
from ..types import Floats, Mixture
from .stated import Density

SAMPLES = 1 << 18
Stretch = tuple[float, float]


def uniform(domain: Domain, stretch: Stretch | None = None) -> Density:
    """Return uniform play on a domain, or on a stretch of an interval."""
    if stretch is None and not (is_line(domain) and domain.coordinates == 1):
        return Density("uniform", partial(_nodes, domain), scattered=partial(_scattered, domain))
    ends = np.array(_within(domain, stretch))[:, None]
    words = f"uniform on {_written(domain, ends[:, 0])}"
    return Density(words, lambda count: Mixture.of(cell_points(ends, count), np.ones(count)))


def _nodes(domain: Domain, count: int) -> Mixture:
    mesh = domain.mesh(count)
    return Mixture(mesh.points, mesh.weights)


def _scattered(domain: Domain, count: int) -> Mixture:
    """Return even points that share no coordinate. A very thin domain keeps its mesh."""
    if len(points := evenly_spread(domain, count)) < count:
        return _nodes(domain, count)
    return Mixture.of(points, np.ones(count))


def formula_density(
    domain: Domain, text: str, parameters: Mapping[str, float], stretch: Stretch | None
) -> Density:
    """Return the density that a formula gives, in which x, y, s and t all mean the action."""
    ends = _within(domain, stretch)
    letters = "".join(name for name in "st" if name not in parameters) + "x"
    in_x = re.sub(rf"(?<![A-Za-z\\_])[{letters}](?![A-Za-z_])", "x", text)
    try:
        program = lower(in_x, (1, 1), dict(parameters))
    except InputError as error:
        advice = (
            "Did you mean 'uniform'?" if get_close_matches(text.lower(), ["uniform"]) else error
        )
        raise InputError(f"{quoted(text)} is not a point, a list or a density. {advice}") from None
    formula = Payoff(program, np.full(2, np.abs(ends).max()))
    return density(domain, lambda at: formula.at(np.column_stack([at, at])), stretch, text)


def density(
    domain: Domain,
    height: Callable[[Floats], Floats],
    stretch: Stretch | None = None,
    name: str = "",
) -> Density:
    """Return the play with a density proportional to `height`, in slices of equal mass."""
    first, last = ends = _within(domain, stretch)
    # Samples crowd both ends as a fourth power, where a density may be infinite.
    cuts = np.sin(np.pi / 2 * np.sin(np.linspace(0, np.pi / 2, 2 * SAMPLES + 1)) ** 2) ** 2
    shares, widths = cuts[1::2], np.diff(cuts[::2])
    places = first + (last - first) * shares
    apart = (places > first) & (places < last)
    shares, widths, places = shares[apart], widths[apart], places[apart]
    with np.errstate(all="ignore"):
        heights = np.broadcast_to(np.asarray(height(places), float), places.shape)
    masses = _masses(heights, places, widths * (last - first), shares)
    total = float(masses.sum())
    below, moments = (np.append(0, np.cumsum(each / total)) for each in (masses, masses * shares))

    def slices(count: int) -> Mixture:
        levels = np.linspace(0, below[-1], count + 1)
        centres = np.diff(np.interp(levels, below, moments)) / np.diff(levels)
        # A slice that spans a stretch without play must not put its point there.
        hollow = masses[np.searchsorted(shares, centres).clip(0, len(shares) - 1)] == 0
        middles = np.searchsorted(below, (levels[:-1] + levels[1:]) / 2) - 1
        centres = np.where(hollow, shares[middles], centres).clip(shares[0], shares[-1])
        return Mixture.of((first + (last - first) * centres)[:, None], np.ones(count))

    notes: tuple[str, ...] = ()
    if abs(total - 1) > 1e-4:
        notes = (f"The density has mass {digits.figure(total, 5)}, and was scaled to 1.",)
    words = " ".join(filter(None, ["the density", name, "on", _written(domain, np.array(ends))]))
    return Density(words, slices, notes)


def _masses(heights: Floats, places: Floats, widths: Floats, shares: Floats) -> Floats:
    edge = np.minimum(shares, 1 - shares) < 1e-12
    # Rounding can push a formula such as sqrt(1 - x^2) over the edge in the last few floats.
    heights = np.where(edge & ~(np.isfinite(heights) & (heights > 0)), 0.0, heights)
    size = np.median(np.abs(np.nan_to_num(heights)))
    for faulty, fault in (
        (~np.isfinite(heights), "undefined"),
        (heights < -1e-12 * size, "negative"),
    ):
        if faulty.any():
            where = digits.figure(places[faulty][faulty.sum() // 2])
            raise InputError(
                f"The density is {fault} at {where}. Say where it holds, as in '2x on [0, 1]'."
            )
    masses = heights.clip(0) * widths
    if not masses.sum() > 0:
        raise InputError("The density is 0 everywhere. Give a very narrow one as a point.")
    if not np.isfinite(masses.sum()) or max(masses[edge].sum(), masses.max()) > 0.02 * masses.sum():
        where = digits.figure(places[masses.argmax()], 0, 1e-3 * np.ptp(places))
        raise InputError(
            f"The density has no finite mass, or nearly all of it, near {where}. Say where it "
            "holds, as in '1/x on [0.1, 1]', and give an atom as a point with a weight."
        )
    return masses


def _within(domain: Domain, stretch: Stretch | None) -> Stretch:
    if not is_line(domain) or domain.coordinates > 1:
        raise InputError(
            "A density, or uniform play on a stretch, needs an interval as the domain."
        )
    low, high = domain.extent[:, 0].tolist()
    first, last = stretch or (low, high)
    room = 1e-4 * (high - low)
    if not low - room <= first < last <= high + room or first >= high or last <= low:
        raise InputError(
            f"The stretch {_written(domain, np.array([first, last]))} must rise, and lie within "
            f"the domain {_written(domain, domain.extent[:, 0])}."
        )
    return max(first, low), min(last, high)


def _written(domain: Domain, ends: Floats) -> str:
    return f"[{digits.place(ends, 1e-3 * np.ptp(domain.extent))[1:-1]}]"
