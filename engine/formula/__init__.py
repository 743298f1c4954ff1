"""The formula language: parsed and evaluated, never executed."""
