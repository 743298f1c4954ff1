"""The fields in which a game is chosen and edited."""
