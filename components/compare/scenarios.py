"""The Compare page's choice of scenario, what is said about it, and the paper's figures."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.comparison import quadratics, scenarios
from engine.comparison.scenarios import SCENARIOS
from engine.inputs import InputError
from engine.runs.links import read_link
from engine.runs.paper import PaperFigure, paper_figures
from engine.runs.spec import CompareSpec

from ..controls.fields import choice_field, marks
from ..controls.run_links import run_link
from ..controls.typesetting import mathml, typeset_box

# Each scenario's reward in LaTeX, and what its letters stand for.
FORMULAS = {
    "quadratics": (
        r"u_t(s) = -\tfrac12\,(s - \mu_t)^{\top} Q_t\,(s - \mu_t)",
        f"The summit μ and the matrix Q are drawn afresh each round, with curvature at least "
        f"H\u00a0=\u00a0{quadratics.CONCAVITY:g} and slope at most "
        f"L\u00a0=\u00a0{quadratics.LIPSCHITZ:g}. "
        "All repetitions face the same sequence.",
    ),
    "alternating": (
        r"u_t(s) = -a_t\,s_1 - \tfrac12\,|a_t|",
        f"The tilt a runs L/2, −L, L, −L, and so on, with L\u00a0=\u00a0{scenarios.LIPSCHITZ:g}. "
        "Greedy's regret tends to L/2 a round.",
    ),
    "random-signs": (
        r"u_t(s) = \pm\,c\,\|s - s_0\|",
        f"s₀ is a corner, and c keeps the reward within ±{scenarios.MAGNITUDE:g}. "
        "Each repetition tosses its own coins.",
    ),
}


def scenario_title(name: str) -> str:
    """Return a title that fits the list.

    >>> scenario_title("quadratics")
    'Random quadratics (S.1)'
    """
    return SCENARIOS[name].title.replace("Example ", "")


def scenario_picker(spec: CompareSpec) -> Component:
    titles = {name: scenario_title(name) for name in SCENARIOS}
    formula = typeset_box("reward", "The reward, typeset", FORMULAS[spec.scenario][0])
    picker = choice_field("Scenario", "scenario", titles, runs=True)
    return html.Div([picker, formula])


def scenario_story(spec: CompareSpec) -> Component:
    return html.Div(_words(spec), id="scenario-story", className="stack story")


def _words(spec: CompareSpec) -> list[Component]:
    cube = ("the interval [−½, ½]", "the square [−½, ½]²", "the cube [−½, ½]³")[spec.dimension - 1]
    letters = f"A learner picks s in {cube}. {FORMULAS[spec.scenario][1]}"
    return [html.P(SCENARIOS[spec.scenario].story), html.P(letters, className="hint")]


def _figure_link(number: str, figure: PaperFigure) -> Component:
    name = f"{figure.label}: {figure.title}"
    view = {"4": "regret", "5": "regret", "6": "strategies"}.get(number[0], "overview")
    return run_link(
        number, figure.spec, view, className="button", title=name, **marks(aria_label=name)
    )


def figure_links() -> Component:
    links = [_figure_link(*item) for item in paper_figures().items()]
    heading = html.P("Set up a figure of the paper", id="figures-title", className="label")
    row = html.Div(links, className="chips", role="group", **marks(aria_labelledby="figures-title"))
    hint = html.P("1 to 3 are games, and open on the Play page.", className="hint")
    return html.Div([heading, row, hint], className="field")


def register(app: Dash) -> None:
    @app.callback(
        Output({"formula": "reward"}, "data"),
        Output("scenario-story", "children"),
        Input("run", "data"),
        prevent_initial_call=True,
    )
    def describe_scenario(run: dict[str, str]) -> tuple[str, list[Component]]:
        try:
            spec = read_link(str(run["link"]))
        except InputError:
            raise PreventUpdate from None
        if not isinstance(spec, CompareSpec):
            raise PreventUpdate
        return mathml(FORMULAS[spec.scenario][0]), _words(spec)
