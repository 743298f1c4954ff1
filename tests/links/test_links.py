import base64
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import segno
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import InputError
from engine.runs.links import read_link, write_link
from engine.runs.spec import CompareSpec, PlaySpec, SolveSpec

UNIT = {"kind": "box", "bounds": [[0, 1]]}
CUSTOM = GameFile(
    title="<b>A&B</b> #1 ✓", payoff="x*y - 4237/50000*x", domain_x=UNIT, domain_y=UNIT
)


def star(corners, digits):
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = np.random.default_rng(0).uniform(0.6, 1, corners)
    points = (radii * [np.cos(angles), np.sin(angles)]).T.round(digits)
    domain = {"kind": "polygon", "exterior": points.tolist()}
    return PlaySpec(game=GameFile(payoff="geodesic(x, y)", domain_x=domain, domain_y=domain))


def packed(content):
    return "custom=" + base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


@pytest.mark.parametrize("name", list(catalogue()))
def test_catalogue_games_stay_readable(name):
    spec = PlaySpec(game=find_game(name), seed=7)
    assert write_link(spec) == f"game={name}&rounds=100000&seed=7&v=1"
    assert read_link(write_link(spec)) == spec


@pytest.mark.parametrize(
    "spec",
    [
        PlaySpec(game=CUSTOM, rounds=10**8, seed=2**53 - 1, mesh=50, feedback="expected"),
        PlaySpec(game=CUSTOM, learner_x="norm:1.25", learner_y="greedy", rate_x="1e20,0.25"),
        PlaySpec(game=find_game("g3").with_parameters({"pull": 0.1 + 0.2})),
        PlaySpec(game=find_game("g2").edited(title="Mine")),
        SolveSpec(game=CUSTOM),
        CompareSpec(scenario="quadratics"),
        CompareSpec(scenario="alternating", learners=("norm:1.5", "greedy"), rate="2,0.5", seed=3),
        star(200, 17),
    ],
)
def test_a_link_gives_its_run_back(spec):
    assert read_link(f"https://example.test/lab/?{write_link(spec)}").key == spec.key


def test_a_changed_parameter_stays_readable():
    spec = PlaySpec(game=find_game("g3").with_parameters({"pull": 0.25}))
    assert write_link(spec).startswith("game=g3&set.pull=0.25&")


@pytest.mark.parametrize(
    "link",
    [
        "game=g2&rounds=1000&seed=7",
        "?game=g2&rounds=1e3&seed=7&v=1",
        " http://localhost:8050/?seed=7&rounds=1,000&game=g2\n",
        "/?game=g2&amp;rounds=1000&amp;seed=7&embed=1&follow=abc&utm_source=mail#top",
    ],
)
def test_links_as_they_are_pasted(link):
    assert read_link(link) == PlaySpec(game=find_game("g2"), rounds=1000, seed=7)


def test_a_drawn_polygon_of_200_corners_fits_a_qr_code():
    assert segno.make_qr(f"http://192.168.100.100:8050/?{write_link(star(200, 3))}", error="l")


def test_the_server_never_sees_a_long_request_line():
    query, _, fragment = write_link(star(200, 17)).partition("#")
    assert len(query) < 100 < 4094 < len(fragment)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("", "names no game"),
        ("game=g22", "Did you mean 'g2'"),
        ("game=g2&round=5", "Did you mean 'rounds'"),
        ("game=g2&rounds=0", "between 1 and"),
        ("game=g2&seed=1&seed=2", "'seed' twice"),
        ("game=g2&set.pull=1", "no parameter 'pull'"),
        ("game=g2&v=2", "version '2'"),
        ("game=g2&custom=abc", "two games"),
        ("custom=é", "damaged"),
        (packed(b"[1]"), "one JSON object"),
        (packed(b" " * 50_000_000), "larger than"),
        ("game=" + "a" * 300_000, "at most"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_link_gets_a_message(link, message):
    with pytest.raises(InputError, match=message):
        read_link(link)


def test_a_link_cut_anywhere_in_its_game_is_noticed():
    game = write_link(PlaySpec(game=CUSTOM)).partition("&")[0]
    for end in range(len("custom="), len(game)):
        with pytest.raises(InputError, match="damaged"):
            read_link(game[:end])


KEYS = st.sampled_from(["game", "custom", "scenario", "kind", "learners", "rate", "set.pull", "v"])
VALUES = st.sampled_from(["g3", "quadratics", "solve", "compare", "1"]) | st.text(max_size=12)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_link_gives_a_message_or_a_run_that_survives_sharing(fields):
    spec = None
    with suppress(InputError):
        spec = read_link("&".join(f"{key}={value}" for key, value in fields.items()))
    assert spec is None or read_link(write_link(spec)) == spec


def test_links_of_version_1_still_open():
    samples = Path(__file__).parents[1] / "samples" / "links-v1.txt"
    listed, custom, compare = map(read_link, samples.read_text().splitlines())
    assert (listed.game.parameters, listed.learner_y, listed.seed) == ({"pull": 0.25}, "greedy", 7)
    assert custom.game == CUSTOM
    assert (compare.scenario, compare.learners) == ("alternating", ("norm:1.5", "greedy"))
