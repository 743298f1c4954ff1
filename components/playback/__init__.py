"""Starting a run, and playing its frames back."""
