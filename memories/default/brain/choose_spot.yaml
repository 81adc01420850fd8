rule: Aim for the middle of a place. If other things are there or still to come, take the spot nearest
  the middle that leaves them room. Beside means on the table, in line, with a gap.
applies_when: The place is large enough for all of them.
refuted_by: A thing lands on another, or a later one finds no room.
parameters:
  BESIDE_GAP:
    value: 0.02
    range: [0.0, 0.1]
    meaning: Metres between a thing and the one that it stands beside.
    helps: [off_centre, missed_target]
  ELBOW_ROOM:
    value: 0.025
    range: [0.0, 0.08]
    meaning: Metres wanted between things that share a place.
    helps: [hit_neighbour]
