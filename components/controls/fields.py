"""Labelled fields, buttons and links.

A field's `path` is the dotted path that an `InputError` gives. When the store "problem" holds such
an error, assets/js/fields.js shows its message beside the field, or else in the page's notice.
"""

from collections.abc import Mapping
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from ..server.context import settings


def marks(**attributes: str) -> dict[str, Any]:
    """Spell attributes that are not Python names.

    >>> marks(aria_label="Speed")
    {'aria-label': 'Speed'}
    """
    return {name.replace("_", "-"): value for name, value in attributes.items()}


def field(
    label: Any, control_id: str, control: Any, path: str | None = None, hint: str = ""
) -> Component:
    parts: list[Component] = [html.Label(label, htmlFor=control_id), control]
    if hint:
        parts.append(html.P(hint, className="hint"))
    parts.append(message(control_id))
    return html.Div(parts, className="field", **marks(data_field=path or control_id))


def message(name: str) -> Component:
    return html.P(id=f"{name}-message", className="message", **marks(aria_live="polite"))


def text_box(control_id: str, value: object, placeholder: str = "") -> Component:
    """Numbers are typed as text too: a number input would blank `1,000,000` and round to a step."""
    text = "" if value is None else str(value)
    return dcc.Input(
        text, "text", id=control_id, placeholder=placeholder, autoComplete="off", spellCheck=False
    )


def text_field(
    label: str, control_id: str, value: object, path: str | None = None, **extras: str
) -> Component:
    """Read it in a callback with `State(control_id, "value")`."""
    box = text_box(control_id, value, extras.get("placeholder", ""))
    return field(label, control_id, box, path, extras.get("hint", ""))


def choice_field(
    label: str, name: str, options: Mapping[str, str], value: str, path: str | None = None
) -> Component:
    """A native drop-down, as phones expect. Read it with `State(name, "data")`."""
    items = [html.Option(text, value=key, selected=key == value) for key, text in options.items()]
    select = html.Select(
        items, id=f"{name}-select", disable_n_clicks=True, **marks(data_store=name)
    )
    control = html.Div([select, dcc.Store(name, data=value)])
    return field(label, f"{name}-select", control, path or name)


def button(label: str, action: str | None = None, icon: str = "", **properties: Any) -> Component:
    """`action` names a function in `Lab.actions`. Give an `id` to use `n_clicks` instead."""
    if action:
        properties |= marks(data_action=action)
    if icon:
        properties = marks(data_icon=icon, title=label) | properties
    return html.Button(html.Span(label), type="button", **properties)


def dialog_head(title: Component) -> Component:
    close = button("Close", "close", icon="close", className="quiet icon")
    return html.Div([title, close], className="dialog-head")


def page_link(children: Any, address: str, **properties: Any) -> Component:
    """Link to one of this site's addresses, given without the path prefix."""
    href = settings().path_prefix.rstrip("/") + address
    return html.A(children, href=href, **marks(data_page=""), **properties)


def notice(problem: dict[str, Any] | None = None) -> Component:
    """Every page with fields has one of these: the store "problem", and a place for the rest."""
    line = html.P(id="notice", className="message notice", role="alert")
    return html.Div([line, dcc.Store("problem", data=problem)], className="notices")


def follow_store(app: Dash, store: Any, namespace: str, function: str) -> None:
    """Call a script's function with a store's data and id, on arrival and after every change."""
    app.clientside_callback(
        ClientsideFunction(namespace, function),
        # It is never written, but Dash skips a callback without outputs when a page arrives.
        Output(store, "clear_data"),
        Input(store, "data"),
        State(store, "id"),
    )


def register(app: Dash) -> None:
    follow_store(app, "problem", "fields", "complain")
