"""Equilibria computed directly, as a reference for what the learners find."""
