"""Tasks in stages: goals as data, signals, machines and repetition."""
