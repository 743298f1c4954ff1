"""The server's half of the Runs page."""
