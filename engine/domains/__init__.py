"""Compact sets of actions."""
