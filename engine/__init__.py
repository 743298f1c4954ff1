"""Games, learners and the jobs that run them. Nothing here knows about the web."""
