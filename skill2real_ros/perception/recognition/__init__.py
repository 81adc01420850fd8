"""Naming instances by their likeness to what a catalogue holds."""
