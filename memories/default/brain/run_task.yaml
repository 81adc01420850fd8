rule: Read the instruction, find all that it names (moving the arm aside if something is in doubt),
  and do its jobs one by one.
applies_when: Each job moves one thing or works one joint.
refuted_by: It reports success while a job is not done.
parameters: {}
