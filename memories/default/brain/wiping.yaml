rule: Wipe what the cameras show, and look again until nothing is left.
applies_when: The tool is a pad.
refuted_by: It reports success while marks remain.
parameters:
  PASSES:
    value: 6
    range: [2, 10]
    meaning: Most passes over what is left.
    helps: [left_marks]
