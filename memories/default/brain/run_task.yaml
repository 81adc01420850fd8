rule: Read the instruction, find all that it names, and pursue its goals in order, opening what is shut.
  Then look over the earlier goals, and redo any that no longer holds.
applies_when: Each goal moves one thing or works one joint, or the instruction is about a set or a row.
refuted_by: It reports success while a goal does not hold.
parameters:
  LOOKS:
    value: 3
    range: [0, 6]
    meaning: How many more looks to take before saying that a thing is not there.
    helps: [not_found]
