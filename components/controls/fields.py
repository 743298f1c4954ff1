"""Labelled fields, buttons and links.

A field's `name` is its dotted path in the page's draft, and assets/js/shell/form.js keeps the two
equal. An `InputError` with that path, or with the field's own `path`, is shown beside it.
"""

import json
from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from ..server.context import settings

RATE_HINT = "The step size: “default”, “paper”, a constant such as 0.1, or “2,0.5” for 2/√t."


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


def text_field(
    label: str, name: str, *, id: str = "", path: str = "", hint: str = "", placeholder: str = ""
) -> Component:
    box = text_box(id=id or name, data_draft=name, placeholder=placeholder)
    return field(label, id or name, box, path or name, hint)


def text_box(**attributes: str) -> Component:
    """Dash has no plain text box, so the script builds one from these attributes."""
    return html.Div(disable_n_clicks=True, **marks(data_text_box=json.dumps(marks(**attributes))))


def choice_field(
    label: str, name: str, options: Mapping[str, str], *, id: str = "", runs: bool = False
) -> Component:
    """A native drop-down, as phones expect. If it `runs`, a choice runs the draft at once."""
    items = [html.Option(text, value=key) for key, text in options.items()]
    bound = marks(data_draft=name) | (marks(data_runs="") if runs else {})
    select = html.Select(items, id=id or name, disable_n_clicks=True, **bound)
    return field(label, id or name, select, id or name)


def button(label: str, action: str | None = None, icon: str = "", **properties: Any) -> Component:
    """`action` names what a script gave to `actions`. Give an `id` to use `n_clicks` instead."""
    if action:
        properties |= marks(data_action=action)
    if icon:
        properties = marks(data_icon=icon, title=label) | properties
    return html.Button(html.Span(label), type="button", **properties)


def page_link(children: Any, address: str, **properties: Any) -> Component:
    """Link to one of this site's addresses, given without the path prefix."""
    href = settings().path_prefix.rstrip("/") + address
    return html.A(children, href=href, **marks(data_page=""), **properties)


def notice() -> Component:
    """Where a problem that belongs to no field is shown."""
    return html.P(id="notice", className="message notice", role="alert")
