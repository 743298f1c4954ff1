"""A strategy as someone states it: a few parts, each with a share of the play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .. import digits
from ..domains.base import Domain
from ..domains.points import Points
from ..inputs import InputError
from ..solver.strategy import Strategy
from ..solver.words import describe, listing, percent, place
from ..types import Floats, Mixture

MOST_POINTS = 20_000
# Weights typed to two digits, such as 0.33 three times, miss 1 by this much.
WEIGHT_SLACK = 0.0201
# Of the domain's extent: 0.33, 0.33, 0.33 means thirds, and 0.71, 0.71 the rim of the unit disc.
PLACE_SLACK = 0.005


@dataclass(frozen=True, slots=True, eq=False)
class Density:
    """Play without atoms. `points(n)` returns about n weighted points that stand for it.

    Where those lie in rows, which a jump would pass all at once, `scattered(n)` returns others.
    """

    words: str
    points: Callable[[int], Mixture]
    notes: tuple[str, ...] = ()
    scattered: Callable[[int], Mixture] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class StatedStrategy:
    """`atoms` (k, d) have `weights` (k,), and `densities` have `shares`. All add up to 1."""

    domain: Domain
    atoms: Floats
    weights: Floats
    densities: tuple[Density, ...]
    shares: Floats
    notes: tuple[str, ...]  # what was changed in reading it

    @classmethod
    def of(
        cls,
        domain: Domain,
        atoms: Floats,
        weights: Floats,
        densities: Sequence[tuple[Density, float]] = (),
    ) -> "StatedStrategy":
        """Check that the atoms lie in the domain and that the weights are a distribution."""
        if len(atoms) > MOST_POINTS:
            raise InputError(f"A strategy may have at most {MOST_POINTS:,} points.")
        every = np.append(weights, [share for _, share in densities])
        if not len(every):
            raise InputError("This strategy has no points.")
        if not (np.isfinite(every).all() and np.isfinite(atoms).all()):
            raise InputError("Every coordinate and weight must be a finite number.")
        if every.min() < -1e-12:
            raise InputError(
                f"A weight cannot be negative, but one is {digits.figure(every.min())}."
            )
        total = float(every.clip(0).sum())
        whole = 100 if abs(total - 100) <= 100 * WEIGHT_SLACK else 1
        if abs(total / whole - 1) > WEIGHT_SLACK:
            raise InputError(
                f"The weights add up to {digits.figure(total, 6)}. They must make 1, or 100%."
            )
        notes = [note for density, _ in densities for note in density.notes]
        if abs(total / whole - 1) > 1e-9:
            sum_text = digits.figure(total, 3, total - whole)
            notes.append(f"The weights add up to {sum_text}, and were scaled to {whole}.")
        held, (weights, shares) = weights > 0, np.split(every / total, [len(weights)])
        inside, moved = _inside(domain, atoms[held])
        kept = tuple(density for density, share in densities if share > 0)
        inside, groups = np.unique(inside, axis=0, return_inverse=True)
        weights = np.bincount(groups.ravel(), weights[held]).astype(float)
        return cls(domain, inside, weights, kept, shares[shares > 0], (*notes, *moved))

    def mixture(self, count: int, at_jumps: bool = False) -> Mixture:
        """Return the atoms, with about `count` points for the densities."""
        parts = [Mixture(self.atoms, self.weights)]
        for density, share in zip(self.densities, self.shares, strict=True):
            points_for = density.scattered if at_jumps and density.scattered else density.points
            some = points_for(count // len(self.densities))
            parts.append(Mixture(some.points, share * some.weights))
        points = np.vstack([part.points for part in parts])
        return Mixture.of(points, np.concatenate([part.weights for part in parts]))

    @property
    def words(self) -> str:
        if not self.densities:
            return describe(self.domain, Strategy.of(self.mixture(0)))
        if self.shares[0] == 1:
            return self.densities[0].words
        atoms = zip(self.atoms, self.weights, strict=True)
        parts = [f"{percent(weight)} at {place(self.domain, atom)}" for atom, weight in atoms]
        densities = zip(self.densities, self.shares, strict=True)
        return listing(
            parts + [f"{percent(share)} {density.words}" for density, share in densities]
        )


def _inside(domain: Domain, points: Floats) -> tuple[Floats, list[str]]:
    """Move points that were rounded off the domain back onto it, and refuse any others."""
    if not len(points):
        return points, []
    low, high = domain.extent
    nearest = domain.project(points.clip(low, high))
    misses = (np.abs(nearest - points) / (high - low)).max(axis=1)
    worst = int(misses.argmax())
    given, near = (digits.place(at[worst], 1e-6 * (high - low)) for at in (points, nearest))
    if isinstance(domain, Points) and misses[worst] > 1e-9:
        names = ", ".join(domain.names[:8]) + ", …" * (len(domain.names) > 8)
        raise InputError(f"{given} is not one of this player's actions: {names}.")
    if misses[worst] > PLACE_SLACK:
        shares = " Shares are not negative, and add up to 1." * (domain.freedom < len(low))
        raise InputError(
            f"{given} is outside this player's domain.{shares} The nearest point is {near}."
        )
    if misses[worst] <= 1e-9:
        return nearest, []
    return nearest, [f"{given} lies just outside the domain, and was read as {near}."]
