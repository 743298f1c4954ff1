"""The queue: one coordinator hands out slices of runs to workers."""
