"""Adding objects to a catalogue by showing them."""
