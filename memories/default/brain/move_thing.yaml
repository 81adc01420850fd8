rule: Choose how to deliver a thing from the shape of its place. Then look, and if it is seen anywhere
  else, try again with another grasp.
applies_when: One thing is to go in, on, under or beside another.
refuted_by: It reports success while the thing is somewhere else.
parameters:
  ATTEMPTS:
    value: 4
    range: [1, 6]
    meaning: How often to try before giving up.
    helps: [missed, slipped, hit_neighbour, hit_obstacle, hit_rim, bounced_out]
