"""What the pages show of the stored results. A function's parameters name the results it reads."""
