rule: Find both things before moving, pick one and put it at the other, then look that one fewer stands
  elsewhere.
applies_when: One thing is to go in, on or beside another, and that place is open from above.
refuted_by: It reports success while the thing is somewhere else.
parameters: {}
