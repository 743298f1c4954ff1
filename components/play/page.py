"""The Play page: two learners play a game against each other."""

from dash import Dash, html
from dash.development.base_component import Component

from engine.games.catalogue import catalogue, find_game
from engine.runs.spec import PlaySpec, RunSpec, read_spec

from ..charts.play import cumulative_charts, inside_charts, orbit_view, overview_charts
from ..controls.prebuilt import prebuilt
from ..controls.questions import Data
from ..editor import domains, formula, gallery, game_files, matrix, picker
from ..editor.about import facts
from ..editor.draft import check_game, read_game_draft, write_game_draft
from ..playback.launch import open_address
from ..playback.scenes import Scene, View
from ..playback.stage import rounds_and_seed, settings_card, stage
from ..shell.page import Page
from . import check, reference, sweep_links
from .learner_fields import advanced, read_advanced, write_advanced

FIRST_GAME = "g2"


def _prepare(spec: PlaySpec) -> str:
    # A worker builds the game too, and need not wait while a catalogue game is checked here.
    if spec.game not in catalogue().values():
        check_game(spec.game)
    return spec.game.title


def _write_draft(spec: PlaySpec) -> Data:
    return write_advanced(spec) | {
        "game": write_game_draft(spec.game),
        "rounds": f"{spec.rounds:,}",
    }


def _read_draft(draft: Data) -> RunSpec:
    game = read_game_draft(draft.get("game"))
    required = {name: draft.get(name) for name in ("rounds", "seed")}
    return read_spec(read_advanced(draft) | required | {"kind": "play", "game": game})


SCENE = Scene(
    kind="play",
    path="/",
    views=(
        View("overview", "Overview", lambda at: overview_charts(*at)),
        View("cumulative", "Cumulative", lambda at: cumulative_charts(*at)),
        View("orbit", "Orbit", lambda at: orbit_view(*at)),
        View("inside", "Inside the learner", lambda at: inside_charts(*at)),
    ),
    prepare=_prepare,
    write_draft=_write_draft,
    read_draft=_read_draft,
    facts=lambda spec: facts(spec.game),
)


def layout(address: str) -> Component:
    opening = open_address(SCENE, address, PlaySpec(game=find_game(FIRST_GAME)))
    parts = prebuilt(f"play/{opening.spec.key}", lambda: _parts(opening.spec))
    return html.Div([*parts, opening.store(games=picker.game_drafts())], className="workbench")


def _parts(spec: PlaySpec) -> list[Component]:
    lead = [picker.picker(), formula.formula_box(), matrix.matrix_editor(), picker.title_field()]
    lead.insert(2, sweep_links.slider_sweeps(spec))
    settings = [rounds_and_seed(), advanced(spec), game_files.file_buttons()]
    cards = [
        html.Div(lead, className="card stack lead game"),
        formula.preview(),
        settings_card(domains.editor(), *settings),
    ]
    shown = [
        stage(SCENE, [reference.switch(), check.check_button(), sweep_links.race_link(spec)]),
        html.Div(id="theory", className="card story"),
    ]
    return [
        html.Div(cards, className="setup"),
        html.Div(shown, className="stack shown"),
        check.check_dialog(),
        domains.domain_dialog(),
    ]


def register(app: Dash) -> None:
    for part in (formula, matrix, domains, gallery, game_files, reference, check, sweep_links):
        part.register(app)


PAGE = Page(SCENE.path, "Play", layout, register, SCENE)
