rule: A spot beside something is on the table, in line with its middle, with a gap between the two.
applies_when: That spot is free.
refuted_by: The thing stands beside its neighbour, and the task is not counted as done.
parameters:
  BESIDE_GAP:
    value: 0.008
    range: [0.0, 0.1]
    meaning: Metres between the two things.
    helps: [off_centre, missed_target]
