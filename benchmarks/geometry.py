"""Meshes, shortest paths and density estimates."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely
from scipy.sparse import csgraph
from scipy.spatial import Delaunay
from scipy.stats import gaussian_kde

from engine.domains.ball import Ball
from engine.domains.base import Domain
from engine.domains.box import Box
from engine.domains.geodesic import geodesic_metric
from engine.domains.polygon import Polygon
from engine.domains.presets import PRESETS
from engine.domains.simplex import Simplex
from engine.pictures import Pictures
from engine.types import Floats, Mixture

from .harness import Row, seconds

# The plain table takes minutes, so it is timed on this many rows and scaled up.
SAMPLED_ROWS = 20


def maze() -> Polygon:
    """Return a square with 49 walls as holes, turned at random: 200 vertices in all."""
    rng = np.random.default_rng(0)
    wall = np.array([-0.45 - 0.05j, 0.45 - 0.05j, 0.45 + 0.05j, -0.45 + 0.05j])
    centres = (complex(x, y) + 0.5 + 0.5j for x in range(7) for y in range(7))
    holes = [centre + wall * np.exp(1j * rng.uniform(0, np.pi)) for centre in centres]
    return Polygon(
        exterior=[[0, 0], [7, 0], [7, 7], [0, 7]],
        holes=[np.column_stack([hole.real, hole.imag]) for hole in holes],
    )


def plain_mesh(polygon: Polygon, size: int) -> Floats:
    """Return weights from a Delaunay triangulation of a masked grid and points on the boundary."""
    shape = shapely.Polygon(polygon.exterior, polygon.holes)
    step = np.sqrt(shape.area / size)
    x, y = np.meshgrid(*(np.arange(low, high, step) for low, high in polygon.extent.T))
    inner = np.stack([x, y], axis=-1)[shapely.contains_xy(shape, x, y)]
    points = np.vstack([inner, shapely.get_coordinates(shape.segmentize(step))])
    triangles = Delaunay(points).simplices
    corners = points[triangles]
    areas = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1]))
    areas *= shapely.contains_xy(shape, *corners.mean(axis=1).T)
    return np.bincount(triangles.ravel(), np.repeat(areas, 3)) / (3 * areas.sum())


def plain_table_seconds(polygon: Polygon, points: Floats) -> float:
    """Time a visibility graph made with shapely and solved by SciPy."""
    shape = shapely.Polygon(polygon.exterior, polygon.holes).buffer(1e-9, join_style="mitre")
    shapely.prepare(shape)
    corners = np.concatenate(polygon.rings)

    def direct(starts: Floats, ends: Floats) -> Floats:
        segments = np.stack(np.broadcast_arrays(starts[:, None], ends[None]), axis=2)
        clear = shapely.contains_properly(shape, shapely.linestrings(segments))
        return np.where(clear, np.linalg.norm(starts[:, None] - ends, axis=2), np.inf)

    between = csgraph.shortest_path(direct(corners, corners))
    to_corners = direct(points, corners)

    def rows() -> None:
        for i in range(0, len(points), len(points) // SAMPLED_ROWS)[:SAMPLED_ROWS]:
            reach = (to_corners[i, :, None] + between).min(axis=0)
            np.minimum(direct(points[i : i + 1], points)[0], (to_corners + reach).min(axis=1))

    return seconds(rows, repeats=1) * len(points) / SAMPLED_ROWS


def geodesic_rows(name: str, polygon: Polygon, table_limit: float) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    metric = geodesic_metric(polygon, polygon)
    metric(polygon.rings[0], polygon.rings[0])
    # The metric remembers points, so each repeat has its own.
    fresh = iter(polygon.sample(rng, 6 * 2000).reshape(6, 2000, 2))
    table = seconds(lambda: metric(next(fresh)[:, None], next(fresh)[None]))
    baseline = plain_table_seconds(polygon, polygon.sample(rng, 2000))
    yield Row(f"Geodesic table, 2000 × 2000, {name}", table, baseline=baseline, at_most=table_limit)
    batches, held = polygon.sample(rng, 2000).reshape(100, 20, 1, 2), polygon.sample(rng, 300)
    call = seconds(lambda: [metric(batch, held) for batch in batches]) / len(batches)
    yield Row(f"Geodesics, 20 new points × 300, {name}", 1000 * call, "ms", at_most=1)


def picture_rows(name: str, domain: Domain) -> Iterator[Row]:
    mesh = domain.mesh()
    mixture = Mixture.of(mesh.points, np.random.default_rng(0).random(len(mesh)))
    pictures = Pictures(domain, mesh.points, mesh.weights)
    set_up = seconds(lambda: Pictures(domain, mesh.points, mesh.weights).kde(mixture, 1000))
    yield Row(f"Pictures, set-up, {name}", 1000 * set_up, "ms")

    def plain() -> None:
        for panel, places in zip(pictures.panels, pictures.place(mixture.points), strict=True):
            np.histogramdd(places, panel.edges, weights=mixture.weights)
            grid = np.reshape(np.meshgrid(*panel.centres), (places.shape[1], -1))
            gaussian_kde(places.T, weights=mixture.weights)(grid)

    frame = seconds(lambda: (pictures.histogram(mixture), pictures.kde(mixture, 1000)), repeats=9)
    yield Row(f"Histogram and KDE, {name}", 1000 * frame, "ms", 1000 * seconds(plain), at_most=2)


def measure() -> Iterator[Row]:
    polygons = {"6 vertices": PRESETS["L"], "200 vertices": maze()}
    others = {
        "interval": Box(bounds=[[0, 1]]),
        "cube": Box(bounds=[[0, 1]] * 3),
        "disc": Ball(center=[0, 0], radius=1),
        "ball": Ball(center=[0, 0, 0], radius=1),
        "three shares": Simplex(dimension=3),
        "four shares": Simplex(dimension=4),
    }
    domains: dict[str, Domain] = {**others, **polygons}
    for name, domain in domains.items():
        for size in (2000, 100_000):
            ours = 1000 * seconds(partial(domain.build_mesh, size))
            plain = None
            if isinstance(domain, Polygon):
                plain = 1000 * seconds(partial(plain_mesh, domain, size), repeats=1)
            yield Row(f"Mesh of {size:,} nodes, {name}", ours, "ms", plain)
    for (name, polygon), limit in zip(polygons.items(), (0.03, 1.0), strict=True):
        yield from geodesic_rows(name, polygon, limit)
    for name, domain in domains.items():
        yield from picture_rows(name, domain)
