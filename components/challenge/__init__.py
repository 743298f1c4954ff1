"""The server's part in a match between a person and the learner."""
