"""Recorded runs as HTML pages."""
