"""A game's payoff as a small SVG picture. It is translucent, so one serves both themes."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor

from engine.games.game import Game
from engine.pictures import Panel
from engine.types import Floats

from ..charts.payoff import is_finite, on_two_lines, section, whole_payoff
from ..charts.theme import GUIDE, PLAYER_COLOURS

WIDTH, HEIGHT, MARGIN = 320, 140, 10
# Shades come in steps, so that a smooth payoff shows its contours.
SHADES = 7
MOST_TILES = 21


def thumbnail(game: Game) -> str:
    if is_finite(game):
        body = _tiles(game)
    elif on_two_lines(game):
        body = _image(whole_payoff(game, (2 * WIDTH, 2 * HEIGHT)), 0, 0, WIDTH, HEIGHT)
    else:
        shown, shares, *_ = section(game)
        panels = shown.pictures.panels
        body = "".join(
            _panel(panel, shares[place], place, len(panels)) for place, panel in enumerate(panels)
        )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{body}</svg>'


def _tiles(game: Game) -> str:
    """Draw a matrix as a tile for each entry."""
    rows, columns = (min(len(side.domain.mesh()), MOST_TILES) for side in game.sides)
    shares = whole_payoff(game, (rows, columns)).T
    height = (HEIGHT - 2 * MARGIN) / rows
    width = min((WIDTH - 2 * MARGIN) / columns, 1.7 * height)
    gap, left = min(height / 10, 4), (WIDTH - width * columns) / 2
    return "".join(
        f'<rect x="{left + column * width + gap / 2:.1f}" '
        f'y="{MARGIN + row * height + gap / 2:.1f}" '
        f'width="{width - gap:.1f}" height="{height - gap:.1f}" rx="{gap:.1f}" '
        f'fill="{GUIDE if share == 0.5 else PLAYER_COLOURS[int(share < 0.5)]}" '
        f'fill-opacity="{0.12 + 1.6 * abs(share - 0.5):.2f}"/>'
        for (row, column), share in np.ndenumerate(shares)
    )


def _panel(panel: Panel, shares: Floats, place: int, count: int) -> str:
    """Draw one of `count` panels that stand side by side, in its true shape."""
    low, high = np.array([lines[[0, -1]] for lines in panel.edges]).T
    room = np.array([(WIDTH - MARGIN) / count - MARGIN, HEIGHT - 2 * MARGIN])
    scale = (room / (high - low)).min()
    size = scale * (high - low)
    corner = MARGIN + np.array([place * (room[0] + MARGIN), 0]) + (room - size) / 2
    rings = [corner + scale * (ring - [low[0], high[1]]) * [1, -1] for ring in panel.outline]
    path = "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring) + "Z" for ring in rings)
    return (
        f'<clipPath id="p{place}"><path d="{path}" clip-rule="evenodd"/></clipPath>'
        f'<g clip-path="url(#p{place})">{_image(_enlarged(shares), *corner, *size)}</g>'
        f'<path d="{path}" fill="none" stroke="{GUIDE}"/>'
    )


def _enlarged(shares: Floats) -> Floats:
    """Smooth a coarse picture, after filling its outside so that the edges keep their colour."""
    from scipy import ndimage

    nearest = ndimage.distance_transform_edt(
        np.isnan(shares), return_distances=False, return_indices=True
    )
    return ndimage.zoom(ndimage.gaussian_filter(shares[tuple(nearest)], 1), 4, order=1)


def _image(shares: Floats, x: float, y: float, width: float, height: float) -> str:
    levels = np.rint(2 * SHADES * shares[::-1].clip(0, 1)).astype(np.uint8)
    picture = Image.fromarray(levels)
    palette = [
        (*ImageColor.getrgb(PLAYER_COLOURS[shade < 0]), 255 * abs(shade) // SHADES)
        for shade in range(-SHADES, SHADES + 1)
    ]
    picture.putpalette(np.array(palette, np.uint8).tobytes(), "RGBA")
    picture.save(png := io.BytesIO(), "PNG")
    return (
        f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        'preserveAspectRatio="none" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )
