"""From an instruction to goals about the things in view."""
