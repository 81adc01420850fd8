rule: A thing is placed if it is seen near its spot.
applies_when: One thing is to go in, on or beside another.
refuted_by: It says yes while the thing is somewhere else.
parameters:
  ATTEMPTS:
    value: 1
    range: [1, 3]
    meaning: How often to try before giving up.
    helps: [missed, slipped, hit_neighbour, hit_obstacle, hit_rim, bounced_out, stopped_short]
