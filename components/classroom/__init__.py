"""The Class page: a room plays one game on its phones, and the projector shows how it does."""
