"""The domains in the side column (assets/js/editor/domains/column.js ties them to the draft)."""

from dash import Dash, Input, Output, dcc, html, set_props
from dash.development.base_component import Component

from engine.domains.registry import read_domain
from engine.games.files import GameFile
from engine.inputs import InputError, validated

from ...controls.fields import button, marks, message, text_box
from ...controls.questions import Data, answer
from .advice import misfit, offers
from .pictures import picture
from .words import describe, naming


def editor() -> Component:
    link = button(
        "y same as x", "linkDomains", id="domains-linked", role="switch", className="small"
    )
    more = [
        button("Draw a floor plan", "drawPlan", id="draw-plan", **marks(data_icon="draw")),
        button("Other shapes", "editDomain", id="other-shapes", value="x"),
    ]
    parts = [
        html.Div([html.Span("Domains", className="label"), link], className="domains-head"),
        html.Div([_player("x"), _player("y")], className="domain-pair"),
        html.Div(id="domain-advice", className="aside-note", hidden=True, role="note"),
        html.Div(more, className="domain-more"),
        dcc.Store("domain-pair"),
    ]
    return html.Div(parts, id="domains", className="domains", disable_n_clicks=True)


def _player(player: str) -> Component:
    path = f"game.domain_{player}"
    ends = [
        number_field(f"{player} {word}", f"{player}-{word}", data_draft=f"{path}.bounds.0.{end}")
        for end, word in enumerate(("from", "to"))
    ]
    summary = html.Button(
        [html.Span(id=f"summary-{player}"), html.Span("Edit", className="verb")],
        id=f"edit-{player}",
        type="button",
        value=player,
        className="domain-summary",
        hidden=True,
        disable_n_clicks=True,
        **marks(data_action="editDomain"),
    )
    return html.Div(
        [
            html.Div(ends, id=f"ends-{player}", className="ends"),
            summary,
            message(f"domain-{player}"),
        ],
        **marks(data_field=path, data_player=player),
    )


def number_field(label: str, id: str, **attributes: str) -> Component:
    """Its row, and not the narrow field itself, holds any message."""
    return html.Div(
        [html.Label(label, htmlFor=id), text_box(id=id, **attributes)], className="field"
    )


def _summary(written: object, player: str, owner: str) -> list[Component]:
    try:
        domain = read_domain(written)
    except InputError:
        # Running the game puts the message beside it.
        return [html.Strong(f"The domain of {owner}")]
    name, details = describe(domain)
    words = html.Span([html.Strong(f"{name} for {owner}"), " ", html.Small(details)])
    return [html.Img(src=picture(domain, player), alt=""), words]


def _advice(game: GameFile, why: str) -> list[Component]:
    x, y = naming("x", game.domain_x.coordinates), naming("y", game.domain_y.coordinates)
    buttons = [
        html.Button(
            html.Span([f"{offer['title']}: ", html.Code(offer["payoff"])]),
            type="button",
            **marks(
                data_action="playOffer", data_title=offer["title"], data_payoff=offer["payoff"]
            ),
        )
        for offer in offers(game)
    ]
    fault = html.P([html.Strong(f"Now {x} and {y}. "), why])
    return [fault, html.P("Change the formula, or play one that fits:"), *buttons]


def register(app: Dash) -> None:
    @app.callback(
        Output("summary-x", "children"),
        Output("summary-y", "children"),
        Input("domain-pair", "data"),
        prevent_initial_call=True,
    )
    def summarise(sent: object) -> tuple[list[Component], list[Component]]:
        pair: Data = validated(Data, sent)
        owner = "x and y" if pair.get("linked") else "x"
        return _summary(pair.get("x"), "x", owner), _summary(pair.get("y"), "y", "y")

    @answer(app, "advice", GameFile)
    def advise(game: GameFile) -> Data:
        """Say whether the formula can be played on the domains. If not, offer some that can."""
        if why := misfit(game):
            set_props("domain-advice", {"children": _advice(game, why)})
        return {"misfit": why, "offers": offers(game)}
