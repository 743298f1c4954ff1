"""Domains as small SVG pictures, in colours that read on both themes."""

import base64
from html import escape
from typing import NamedTuple

import numpy as np

from engine.domains.ball import Ball
from engine.domains.base import Domain
from engine.domains.box import Box
from engine.domains.points import Points
from engine.domains.simplex import Simplex
from engine.types import Floats

from ...charts.theme import FONT, GUIDE, PLAYER_COLOURS
from .words import coordinates, numbers

MOST_LABELLED = 30


class Label(NamedTuple):
    x: float
    y: float
    text: str
    angle: float = 0


class Drawing(NamedTuple):
    """SVG paths in a square of side 100."""

    outline: str = ""
    edges: str = ""
    behind: str = ""
    dots: str = ""
    labels: tuple[Label, ...] = ()


def picture(domain: Domain, player: str, labelled: bool = False) -> str:
    """Return a data: address. A labelled picture is for a large place."""
    drawing = _drawing(domain, coordinates(player, domain.coordinates))
    colour, width = PLAYER_COLOURS[player == "y"], 0.5 if labelled else 3.5
    styles = (
        f'fill="{colour}" fill-opacity="0.2" fill-rule="evenodd"',
        "",
        f'stroke-dasharray="{1.5 * width} {2.5 * width}" opacity="0.6"',
        f'stroke-width="{3 if labelled else 12}"',
    )
    paths = "".join(f'<path d="{d}" {style}/>' for d, style in zip(drawing, styles, strict=False))
    labels = "".join(
        f'<text transform="translate({x:.1f} {y:.1f}) rotate({angle})">{escape(text)}</text>'
        for x, y, text, angle in drawing.labels * labelled
    )
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="{"-14 -8 128 120" if labelled else "-2 -2 104 104"}">'
        f'<g fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" '
        f'stroke-linejoin="round">{paths}</g><g fill="{GUIDE}" font-family="{FONT}" '
        f'font-size="5" text-anchor="middle">{labels}</g>'
        "<style>@media (max-height: 250px) { text { font-size: 8px } }</style></svg>"
    )
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def outline_of(domain: Domain) -> list[Floats]:
    """Return the rings around a domain in the plane, or none."""
    if isinstance(domain, Ball) and domain.coordinates == 2:
        turns = np.linspace(0, 2 * np.pi, 64, endpoint=False)
        return [domain.center + domain.radius * np.column_stack([np.cos(turns), np.sin(turns)])]
    return domain.rings or []


def _drawing(domain: Domain, names: list[str]) -> Drawing:
    if isinstance(domain, Points):
        return _dots(domain)
    if isinstance(domain, Simplex):
        return _simplex([f"{name} = 1" for name in names])
    if domain.coordinates == 1:
        return _segment(*(numbers(end) for end in domain.extent))
    if isinstance(domain, Ball):
        return _ball(domain)
    ranges = [
        _brief(f"{name}: {numbers(pair, ' to ')}", 18, name)
        for name, pair in zip(names, domain.extent.T, strict=True)
    ]
    if isinstance(domain, Box):
        return _rectangle(domain, ranges) if domain.coordinates == 2 else _cuboid(ranges)
    rings = (_placed(ring, domain.extent) for ring in outline_of(domain))
    return Drawing("".join(f"M{numbers(ring.ravel(), ' ')}Z" for ring in rings))


def _brief(text: str, room: int, instead: str = "") -> str:
    """A label too long for its place gives way: the fields beside the picture hold the numbers."""
    return text if len(text) <= room else instead


def _placed(points: Floats, extent: Floats) -> Floats:
    scale = 92 / (np.ptp(extent, axis=0).max() or 1.0)
    return 50 + scale * (points - extent.mean(axis=0)) * [1, -1]


def _segment(low: str, high: str) -> Drawing:
    return Drawing(
        edges="M4,50H96M4,44V56M96,44V56", labels=(Label(4, 66, low), Label(96, 66, high))
    )


def _rectangle(box: Box, ranges: list[str]) -> Drawing:
    sides = np.ptp(box.extent, axis=0)
    across, up = np.maximum(44 * sides / sides.max(), 5).tolist()
    outline = f"M{50 - across},{50 - up}H{50 + across}V{50 + up}H{50 - across}Z"
    labels = Label(50, 58 + up, ranges[0]), Label(45 - across, 50, ranges[1], -90)
    return Drawing(outline, labels=labels)


def _cuboid(ranges: list[str]) -> Drawing:
    labels = Label(38, 102, ranges[0]), Label(88, 87, ranges[1], -45), Label(1, 62, ranges[2], -90)
    paths = "M6,94V30L30,6H94V70L70,94Z", "M6,30H70V94M70,30L94,6", "M30,6V70H94M30,70L6,94"
    return Drawing(*paths, labels=labels)


def _ball(ball: Ball) -> Drawing:
    solid = ball.coordinates == 3
    labels = (
        Label(50, 59, _brief(f"({numbers(ball.center)})", 18, "centre")),
        Label(65, 30, _brief(f"radius {numbers([ball.radius])}", 11, "radius"), -45),
    )
    return Drawing(
        "M4,50a46,46 0 0 0 92,0a46,46 0 0 0 -92,0Z",
        "M49,50a1,1 0 1 0 0,-0.1M50,50L82.5,17.5" + "M4,50a46,16 0 0 0 92,0" * solid,
        "M4,50a46,16 0 0 1 92,0" * solid,
        labels=labels,
    )


def _simplex(corners: list[str]) -> Drawing:
    if len(corners) == 2:
        return _segment(corners[1], corners[0])
    if len(corners) == 3:
        labels = map(Label, (4, 96, 50), (98, 98, 5), corners)
        return Drawing("M4,90H96L50,10Z", labels=tuple(labels))
    labels = map(Label, (2, 62, 102, 48), (87, 102, 74, 4), corners)
    return Drawing("M4,78L62,94L96,64L48,8Z", "M48,8L62,94", "M4,78L96,64", labels=tuple(labels))


def _dots(domain: Points) -> Drawing:
    """Points with more than two coordinates are drawn by their first two."""
    flat = np.pad(domain.actions, ((0, 0), (0, 1)))[:, :2]
    places = _placed(flat, np.array([flat.min(axis=0), flat.max(axis=0)]))
    labels = [
        Label(x, y + 9, _brief(name, 10))
        for (x, y), name in zip(places.tolist(), domain.names, strict=True)
        if len(places) <= MOST_LABELLED and (np.hypot(*(places - [x, y]).T) < 12).sum() == 1
    ]
    return Drawing(dots="".join(f"M{x:.1f},{y:.1f}h0.01" for x, y in places), labels=tuple(labels))
