rule: Look, move the freest part that a rule is for, and look again, until none remains. Leave what
  is not recognised, has no room or cannot be held, report each part, and then fail.
applies_when: The instruction was read as rules for sets.
refuted_by: A part that a rule is for stays on the table, and the task ends as a success.
parameters:
  PART_ATTEMPTS:
    value: 3
    range: [1, 6]
    meaning: How often a part is tried before it is left.
    helps: [gave_up, missed, timed_out]
  MOST_INSPECTIONS:
    value: 4
    range: [0, 12]
    meaning: How many unrecognised things get a near look.
    helps: [not_found, skipped_step, timed_out]
  MOST_TURNS:
    value: 80
    range: [20, 200]
    meaning: Tries and looks after which the work ends, if parts keep coming.
    helps: [timed_out, skipped_step]
