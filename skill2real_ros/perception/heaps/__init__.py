"""What lies in a space and how to take it, from its shape alone: nothing need be recognised."""
