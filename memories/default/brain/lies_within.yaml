rule: Compare positions as they are seen from above.
applies_when: Heights do not matter, or are compared separately.
refuted_by: A thing above or below a place is taken to be in it.
