"""Games, game files and the catalogue."""
