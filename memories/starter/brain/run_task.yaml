rule: Read the instruction, and either move a thing or work a joint.
applies_when: The instruction asks for one thing to be done.
refuted_by: It reports success while the job is not done.
parameters:
  ATTEMPTS:
    value: 1
    range: [1, 3]
    meaning: How often to try before giving up.
    helps: [missed, slipped, hit_neighbour, hit_obstacle, hit_rim, bounced_out, stopped_short]
