rule: Follow each thing by its name and by where it should be. If one is in doubt, look from nearer or
  from another side.
applies_when: Things move only when the robot moves them.
refuted_by: A later step goes for another thing than the one that was meant.
parameters:
  CLOSE_LOOK:
    value: 0.16
    range: [0.1, 0.3]
    meaning: Metres above a thing from which the wrist camera looks at it.
    helps: [not_found]
