"""Open-vocabulary models, which find things that nobody taught."""
