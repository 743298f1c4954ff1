"""Matrix games: the matrix as a value, the ways in which people write one, and its game."""
