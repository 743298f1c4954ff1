"""The Challenge page: a match between a person and the learner."""
