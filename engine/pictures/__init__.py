"""Histograms, kernel density estimates and fields, on grids that are ready to draw."""

from .painting import Pictures
from .panels import Panel

__all__ = ["Panel", "Pictures"]
