"""Classes and solo matches in the store, where any web process can take their next step."""
