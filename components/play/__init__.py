"""The Play page: two learners play a game against each other."""
