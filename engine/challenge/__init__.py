"""People playing a game against a learner or against each other: the rules, with no store."""
