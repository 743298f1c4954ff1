"""Histograms, kernel density estimates and fields, on grids that are ready to draw."""

from .gallery import Pictures
from .panels import Panel

__all__ = ["Panel", "Pictures"]
