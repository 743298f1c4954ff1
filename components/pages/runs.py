"""The Runs page."""

from dash import html

from .base import Page

PAGE = Page("/runs", "Runs", lambda address: html.Div(), lambda app: None)
