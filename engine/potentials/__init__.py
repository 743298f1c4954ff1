"""The ω-potentials of dual averaging."""
