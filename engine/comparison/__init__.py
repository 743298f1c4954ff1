"""Several learners facing the same fixed sequence of rewards."""
