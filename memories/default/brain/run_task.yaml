rule: Find both things before moving, pick one and place it in the other, then look that one fewer stands
  outside.
applies_when: The instruction moves one thing into one container.
refuted_by: It reports success while the thing is outside the container.
parameters: {}
