"""Two learners playing a game against each other."""
