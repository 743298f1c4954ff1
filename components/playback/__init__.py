"""The server's half of playback: starting runs, painting frames, and rooms."""
