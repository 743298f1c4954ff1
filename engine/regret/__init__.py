"""Bounds on regret, the constants that they need, and the slopes that regret falls at."""
