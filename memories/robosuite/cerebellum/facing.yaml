rule: Build tool poses from level directions.
applies_when: A skill needs a pose from above.
refuted_by: The jaws close along another direction than the one asked for.
