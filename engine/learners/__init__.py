"""No-regret learners, one family a file."""
