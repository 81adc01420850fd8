rule: Find everything that the instruction names before moving, and later find it again by where it was.
applies_when: The things are in view at the start.
refuted_by: A later step goes for another thing than the one that was meant.
parameters: {}
