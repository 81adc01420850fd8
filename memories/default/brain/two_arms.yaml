rule: Lift a thing with both arms, or pass it from one to the other. After a failure, open both hands
  and go home.
applies_when: The cell has two arms with jaws.
refuted_by: The thing ends on the table, or in the first hand, and is reported as held.
parameters:
  LIFT:
    value: 0.16
    range: [0.05, 0.3]
    meaning: Metres by which two arms raise a thing.
    helps: [stopped_short]
  FOLDED_REACH:
    value: 0.3
    range: [0.25, 0.45]
    meaning: Metres from the base, seen from above.
    helps: [gave_up]
  FOLDED_HEIGHT:
    value: 0.33
    range: [0.2, 0.5]
    meaning: Metres above the base.
    helps: [gave_up]
