rule: Take small parts in the order in which they come free, and let each go low over a free spot, without
  going home between them.
applies_when: A small part is to go in a bin or on a large surface.
refuted_by: A part bounces out, or lands on the rim.
parameters:
  PART_SIZE:
    value: 0.07
    range: [0.04, 0.15]
    meaning: Metres beyond which a thing is carried and set down instead.
    helps: [hit_rim, gave_up]
  PART_ATTEMPTS:
    value: 3
    range: [1, 6]
    meaning: How often a part is tried before it is left.
    helps: [gave_up, missed, timed_out]
  DROP_COST:
    value: 1.0
    range: [0.2, 8.0]
    meaning: Against other operators for the same goal, of which the cheapest is tried first.
    helps: [bounced_out, timed_out]
