rule: Read one job from the instruction and do it. After a failure, empty the hands, go home and start
  again.
applies_when: The instruction is to lift, stack, fit over, wipe up or hand over.
refuted_by: It reports success while the job is not done.
parameters:
  ATTEMPTS:
    value: 3
    range: [1, 5]
    meaning: How many times the job is begun.
    helps: [gave_up]
  LIFT:
    value: 0.16
    range: [0.05, 0.3]
    meaning: Metres by which two arms raise a thing.
    helps: [stopped_short]
