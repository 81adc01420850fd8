rule: Go to a part that has room all round in one motion, opening the jaws on the way, and carry it
  in one more.
applies_when: The hand is empty, and the part lies free.
refuted_by: The hand meets something, or the jaws close on nothing.
parameters:
  CHOICES:
    value: 3
    range: [1, 8]
    meaning: How many of the best grasps are compared by how far the wrist must turn.
    helps: [missed, timed_out]
