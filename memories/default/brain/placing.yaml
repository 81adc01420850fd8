rule: Open and clear the place, choose how to deliver a thing from the place's shape, and carry it there.
  After failures, use another grasp and make room.
applies_when: One thing is to go in, on, under or beside another, or some way to one side.
refuted_by: The thing ends somewhere else.
parameters:
  ATTEMPTS:
    value: 5
    range: [1, 6]
    meaning: How often to try before giving up.
    helps: [missed, slipped, hit_neighbour, hit_obstacle, hit_rim, bounced_out]
  CARRY_COST:
    value: 2.0
    range: [0.2, 8.0]
    meaning: Against other operators for the same goal, of which the cheapest is tried first.
    helps: [missed, hit_rim, timed_out]
  SHIFT:
    value: 0.1
    range: [0.03, 0.2]
    meaning: Metres by which a thing is moved to one side, if no distance is given.
    helps: [missed_target]
