"""Regret Lab as a library and as a command."""
