"""A running stack, for programs that give it work."""
