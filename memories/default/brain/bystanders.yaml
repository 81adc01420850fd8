rule: A thing that the task did not move must still stand, about where it stood, unless a drawer carried
  it or something now hides it.
applies_when: A task has ended.
refuted_by: It says yes of a thing that was knocked over or carried off.
parameters:
  NUDGE:
    value: 0.06
    range: [0.02, 0.12]
    meaning: Metres by which a thing may be pushed without counting as disturbed.
    helps: [doubted_success]
