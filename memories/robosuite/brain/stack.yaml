rule: Put one thing on another. If the other is on top of it, put that aside first. Look again after each
  move.
applies_when: Both things have flat tops and fit between the jaws.
refuted_by: It reports success while the upper thing is not on the lower.
parameters:
  TRIES:
    value: 5
    range: [3, 8]
    meaning: How many times to look, with a move after each.
    helps: [gave_up]
  ASIDE:
    value: 0.12
    range: [0.08, 0.2]
    meaning: Metres by which a thing that is in the way is put aside.
    helps: [hit_neighbour]
