"""The built-in Proposers."""
