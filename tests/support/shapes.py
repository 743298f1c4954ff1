"""Domains for tests: one of every kind, and random polygons with holes."""

import numpy as np
import shapely

from engine.domains.ball import Ball
from engine.domains.box import Box
from engine.domains.polygon import Polygon
from engine.domains.presets import PRESETS
from engine.domains.simplex import Simplex

DOMAINS = {
    "interval": Box(bounds=[[-2.25, 2.5]]),
    "rectangle": Box(bounds=[[0, 2], [-1, 0.1]]),
    "cuboid": Box(bounds=[[0, 1], [0, 2], [3, 4]]),
    "ribbon": Box(bounds=[[0, 1e6], [0, 1e-3]]),
    "segment": Ball(center=[1], radius=2),
    "disc": Ball(center=[1, -1], radius=0.7),
    "ball": Ball(center=[0, 1, 2], radius=3),
    "two shares": Simplex(dimension=2),
    "three shares": Simplex(dimension=3),
    "four shares": Simplex(dimension=4),
    "triangle": Polygon(exterior=[[0, 0], [4, 0], [1, 3]]),
    "corridor": Polygon(exterior=[[0, 0], [1, 1], [2, 0], [2, 0.002], [1, 1.002], [0, 0.002]]),
    "pinched": Polygon(
        exterior=[[0, 0], [4, 0], [4, 4], [0, 4]], holes=[[[2, 0], [3, 1.5], [1, 1.5]]]
    ),
    **PRESETS,
}

# Two rooms, joined only by a gap at the top of a wall far thinner than any cell.
THIN_WALL = Polygon(
    exterior=[[0, 0], [0.507, 0], [0.527, 0.9], [0.5071, 0], [1, 0], [1, 1], [0, 1]]
)


def shape_of(polygon):
    return shapely.Polygon(polygon.exterior, polygon.holes)


def moved(polygon, offset, scale):
    exterior, *holes = (offset + scale * ring for ring in polygon.rings)
    return Polygon(exterior=exterior.tolist(), holes=[hole.tolist() for hole in holes])


def random_polygon(seed):
    """Return a spiky outline with holes. Odd seeds have whole coordinates, so much is collinear."""
    rng = np.random.default_rng(seed)

    def star(centre, radius, count):
        angles = (np.arange(count) + rng.uniform(0, 0.8, count)) * 2 * np.pi / count
        arms = radius * rng.uniform(0.35, 1, (count, 1))
        ring = centre + arms * np.column_stack([np.cos(angles), np.sin(angles)])
        return shapely.Polygon(ring.round() if seed % 2 else ring)

    while not (shell := star(0, 12, rng.integers(6, 20))).is_valid:
        pass
    holes = []
    for _ in range(12):
        hole = star(rng.uniform(-7, 7, 2), 3, rng.integers(3, 6))
        rings = [*holes, hole.exterior.coords]
        if hole.is_valid and shapely.Polygon(shell.exterior, rings).is_valid:
            holes = rings
    return Polygon(exterior=list(shell.exterior.coords), holes=[list(hole) for hole in holes])
