"""The rows of the list, as Dash components. assets/js/runs/list.js hears their buttons."""

from dash import html
from dash.development.base_component import Component

from ..controls.fields import button, marks, page_link
from ..exports.dialog import export_button
from ..exports.saving import save_button
from .changes import Deletion
from .listing import SEEDS, Row

COLUMNS = ("Plot", "Name and game", "Learners", "Rounds", "Status", "Gap", "Actions")
DELETED = "Deleted"


def table_row(row: Row, chosen: bool) -> Component:
    """A deleted run keeps its place, so that nothing moves under a second press of Delete."""
    name, deleted = row.name or row.title, row.state == DELETED
    details = " · ".join([*[row.title] * (name != row.title), *row.details])
    saved = marks(data_saved="") if row.name and not deleted else {}
    opens = row.address and not deleted
    heading = page_link(name, row.address, **saved) if opens else html.Span(name, **saved)
    ticked = marks(data_key=row.key, aria_checked=str(chosen).lower(), aria_label=f"Plot {name}")
    box = button("", "chooseRun", role="checkbox", **ticked)
    cells = [
        html.Td(box if row.played and not deleted else None, className="pick ticks"),
        html.Th([heading, html.P(details, className="hint", title=details)], scope="row"),
        html.Td(row.learners, className="learners"),
        html.Td(row.rounds, className="rounds" + " none" * (row.rounds == "–")),
        html.Td([html.Span(row.state), html.P(row.remark, className="hint")], className="progress"),
        html.Td(row.gap, className="gap" + " none" * (row.gap == "–")),
        html.Td(html.Div(_actions(row, name)), className="actions"),
    ]
    # By its id a row stays the same element, and keeps the focus, while others come and go.
    named = marks(data_state=row.state)
    return html.Tr(cells, id=f"run-{row.key}", disable_n_clicks=True, **named)


def _actions(row: Row, name: str) -> list[Component]:
    def named(verb: str) -> dict[str, str]:
        return {"className": f"quiet small {verb.lower()}", "aria-label": f"{verb}: {name}"}

    run = marks(data_run=Deletion(key=row.key, name=row.name, opened=row.opened).model_dump_json())
    # Delete and Undo are one element, by its id, so that the keyboard's focus stays on it.
    run |= {"id": f"delete-{row.key}", "disable_n_clicks": True}
    if row.state == DELETED:
        return [button("Undo", "restoreRun", **run, **named("Undo"))]
    actions = []
    if row.address:
        verb = "Rename" if row.name else "Save"
        actions.append(save_button(row.key, row.name, row.title, verb, **named(verb)))
    if row.seeds_address:
        seeds = named("Seeds") | {"className": "button seeds"}
        hint = f"Repeat it over {SEEDS} seeds, as a sweep"
        actions.append(page_link("Seeds", row.seeds_address, title=hint, **seeds))
    if row.played:
        actions.append(export_button(row.key, **named("Export")))
    return [*actions, button("Delete", "deleteRun", **run, **named("Delete"))]
