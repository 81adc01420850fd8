rule: Take a small part by a snug hold, and by the next one at each new attempt.
applies_when: The part is small, and may lie close to others.
refuted_by: The jaws disturb a neighbour, or close on nothing.
