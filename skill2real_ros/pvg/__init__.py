"""The public names of the learning loop."""
