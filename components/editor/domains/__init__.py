"""Each player's domain: bounds in the side column, and a dialog for every other kind of set."""

from dash import Dash

from . import chooser, column
from .chooser import domain_dialog
from .column import editor

__all__ = ["domain_dialog", "editor", "register"]


def register(app: Dash) -> None:
    column.register(app)
    chooser.register(app)
