rule: Take a thing from above by the best-ranked clear grasp, lift it, and return the offset to its base.
applies_when: The hand is empty and there is room above the thing.
refuted_by: The jaws are empty after the lift.
