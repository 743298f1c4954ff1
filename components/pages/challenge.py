"""The Challenge page."""

from dash import html

from .base import Page

PAGE = Page("/challenge", "Challenge", lambda address: html.Div(), lambda app: None)
