"""The Governor, which admits a change only when paired episodes support it."""
