import base64
import io
from dataclasses import asdict
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

from components.charts.play import inside_charts, overview_charts
from components.editor.thumbnails import thumbnail
from components.play.reference_figures import reference_overlays
from engine.games.build import build_game
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.runs.frames import Frame
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec, SolveSpec
from engine.solver.strategy import Strategy
from engine.types import Mixture

SVG = "{http://www.w3.org/2000/svg}"


def solved(game):
    frame = advance(SolveSpec(game=game), None, float("inf")).frames[-1]
    return reference_overlays(build_game(game), frame, finished=True)


def test_the_triangle_has_a_ring_at_each_corner_with_its_weight():
    overlays = solved(find_game("triangle"))
    rings = overlays["play-x"].data[0]
    found = sorted(zip(rings["x"], rings["y"], rings["customdata"], strict=True))
    assert np.array(found) == pytest.approx(
        np.array([[0, 0, 1 / 4], [1, 3, 1 / 3], [4, 0, 5 / 12]]), abs=1e-3
    )
    said = "Reference (green): 25% at (0, 0), 33.3% at (1, 3) and 41.7% at (4, 0)."
    assert overlays["play-x"].notes == overlays["cumulative-x"].notes == [said]
    assert ", proved (gap " in overlays["bracket"].notes[0]
    assert [line["y"][0] for line in overlays["bracket"].data] == pytest.approx([5, 5], abs=1e-4)
    assert overlays["bracket"].notes[0].endswith("It converged.")


@pytest.mark.parametrize(
    "domain",
    [
        {"kind": "box", "bounds": [[-3, 5]]},
        {"kind": "ball", "center": [0, 0, 5], "radius": 2},
        *({"kind": "simplex", "dimension": shares} for shares in (2, 3, 4)),
    ],
)
def test_a_crowd_of_atoms_keeps_its_mass_on_axes_that_the_chart_has(domain):
    file = GameFile(payoff="distance(x, y)", domain_x=domain, domain_y=domain)
    mesh = file.domain_x.mesh()
    atoms = asdict(Strategy.of(Mixture.of(mesh.points, mesh.weights)))
    arrays = {f"{player}_{part}": atoms[part] for player in "xy" for part in atoms}
    numbers = {"value_lower": 0.0, "value_upper": 1.0, "gap": 1.0, "converged": False}
    overlays = reference_overlays(build_game(file), Frame(numbers, arrays), finished=False)
    assert "still working" in overlays["bracket"].notes[0]

    spec = PlaySpec(game=file, rounds=1)
    (frame,) = advance(spec, None, float("inf")).frames
    for view in (overview_charts, inside_charts):
        for chart in view(spec, frame, frame, [frame.numbers])[:2]:
            overlay = overlays[chart.name]
            layout = chart.figure["layout"] | overlay.layout
            assert go.Figure(overlay.data, layout).data
            for trace in overlay.data:
                assert trace["yaxis"].replace("y", "yaxis") in layout
                assert len(trace["x"]) <= 101
                assert sum(trace.get("customdata", trace["y"])) == pytest.approx(1)


def test_a_density_is_a_curve_and_its_atoms_are_stems():
    curve, stems = solved(find_game("exponential-kernel"))["play-y"].data
    assert curve["y"][1:-1] == pytest.approx([2 / 3] * (len(curve["y"]) - 2), rel=0.03)
    assert (stems["x"], stems["y"]) == ([0, 1], pytest.approx([1 / 6] * 2, abs=1e-3))
    overlays = solved(find_game("silent-duel"))
    (curve,), (below,) = overlays["play-x"].data, overlays["cumulative-x"].data
    x, y = np.array([curve["x"][2:-2], curve["y"][2:-2]])
    assert y == pytest.approx(1 / (4 * x**3), rel=0.1)
    assert below["y"] == pytest.approx((9 - np.clip(below["x"], 1 / 3, 1) ** -2) / 8, abs=5e-3)


def test_a_matrix_game_has_a_level_at_each_action():
    overlay = solved(find_game("weighted-rock-paper-scissors"))["play-x"]
    assert overlay.data[0]["y"][::3] == pytest.approx([0.25, 0.5, 0.25])
    assert "50% on Paper" in overlay.notes[0]


def pictures(name):
    drawing = ElementTree.fromstring(thumbnail(build_game(find_game(name))))
    sources = [image.get("href").partition(",")[2] for image in drawing.iter(f"{SVG}image")]
    opened = (Image.open(io.BytesIO(base64.b64decode(source))) for source in sources)
    return [np.asarray(image.convert("RGBA"), int) for image in opened]


def test_every_game_has_a_thumbnail_with_both_colours():
    for name in catalogue():
        for picture in pictures(name):
            blueness = picture[..., 2] - picture[..., 0]
            assert blueness.min() < 0 < blueness.max(), name


def test_a_thumbnail_has_y_upwards_and_blue_where_x_gains():
    (picture,) = pictures("g2")
    blue = picture[..., 2] > picture[..., 0]
    # G2 is 2 at (0, 1) and at (1, 0), and 0 at (1, 1).
    assert (blue[0, 0], blue[-1, -1], blue[0, -1]) == (True, True, False)
