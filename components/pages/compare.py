"""The Compare page."""

from dash import html

from .base import Page

PAGE = Page("/compare", "Compare", lambda address: html.Div(), lambda app: None)
