"""The Learn page."""

from dash import html

from .base import Page

PAGE = Page("/learn", "Learn", lambda address: html.Div(), lambda app: None)
