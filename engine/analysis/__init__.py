"""Measurements of play: best responses, gaps, bounds and pictures."""
