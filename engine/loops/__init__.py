"""The two ways to drive a learner: self-play and fixed sequences of rewards."""
