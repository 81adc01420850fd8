"""Which nodes make each stack, and starting them."""
