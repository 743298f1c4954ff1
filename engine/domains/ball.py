"""Discs and balls."""

from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from ..inputs import InputError, Number
from ..types import Floats, Mesh
from .base import Constraints, Domain, check_extent
from .lattice import lattice_neighbours, lattice_sites, odd_counts


class Ball(Domain):
    """The points within `radius` of `center`, in one to three dimensions.

    >>> Ball(center=[0, 0], radius=5).project(np.array([[6.0, 8.0]])).tolist()
    [[3.0, 4.0]]
    """

    kind: Literal["ball"] = "ball"
    center: tuple[Number, ...]
    radius: Number

    @field_validator("center", mode="before")
    @classmethod
    def _read_center(cls, center: object) -> object:
        if np.array(center, dtype=object).ndim != 1:
            raise InputError("The centre is a list of coordinates, as in [0, 0].")
        return center

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1 <= self.coordinates <= 3:
            message = f"A ball's centre has one to three coordinates, not {self.coordinates}."
            raise InputError(message, "center")
        if self.radius <= 0:
            raise InputError(f"The radius must be positive, not {self.radius:g}.", "radius")
        check_extent(self.extent, "radius")
        return self

    @property
    def coordinates(self) -> int:
        return len(self.center)

    @cached_property
    def extent(self) -> Floats:
        return np.array([[at + side * self.radius for at in self.center] for side in (-1, 1)])

    @property
    def diameter(self) -> float:
        return 2 * self.radius

    @cached_property
    def constraints(self) -> Constraints:
        no_faces = np.empty((0, self.coordinates))
        return Constraints(no_faces, np.empty(0), np.array(self.center), self.radius)

    def build_mesh(self, size: int) -> Mesh:
        """Bend the nested shells of a cubic lattice into spheres, with equal steps of angle."""
        axes = self.coordinates
        last = max(odd_counts(size, axes)) // 2
        sites = lattice_sites([2 * last + 1] * axes)
        shells = np.abs(sites - last).max(axis=1)
        on_cube = np.tan(np.pi / 4 * (sites - last) / np.maximum(shells, 1)[:, None])
        lengths = np.maximum(np.linalg.norm(on_cube, axis=1), 0.5)
        points = on_cube / lengths[:, None] * (shells / last)[:, None]

        # Each shell has its exact volume, shared out by solid angle. Three faces meet at a corner.
        angles = (1 + on_cube**2).prod(axis=1) / lengths**axes
        angles[(np.abs(sites - last) == shells[:, None]).sum(axis=1) == 3] *= 0.75
        volumes = np.diff(np.clip((np.arange(last + 2) - 0.5) / last, 0, 1) ** axes)
        weights = angles * (volumes / np.bincount(shells, angles))[shells]
        return Mesh(self.center + self.radius * points, weights, lattice_neighbours(sites))

    def project(self, points: Floats) -> Floats:
        center = self.constraints.center
        offsets = points - center
        lengths = np.sqrt((offsets * offsets).sum(axis=-1, keepdims=True))
        pulled = center + offsets / np.maximum(lengths, self.radius) * self.radius
        return np.where(lengths > self.radius, pulled, points)

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        directions = rng.standard_normal((count, self.coordinates))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        lengths = self.radius * rng.random((count, 1)) ** (1 / self.coordinates)
        return self.constraints.center + lengths * directions
