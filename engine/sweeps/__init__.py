"""Many runs of one game, with some parameters or settings varied. Each run is a point."""
