"""A person playing a game against a learner."""
