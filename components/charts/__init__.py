"""Figures as pure functions: data in, figure out."""
