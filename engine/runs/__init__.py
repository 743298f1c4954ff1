"""What a run is, how it advances, and how it is stored and exported."""
