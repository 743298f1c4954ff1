"""Checking a strategy that someone brings: reading it, and proving what it secures."""
