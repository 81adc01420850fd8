"""Running episodes, and what is recorded and reported of them."""
