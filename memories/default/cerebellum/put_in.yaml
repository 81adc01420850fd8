rule: Pick a thing and lower it into a hollow. Turn a long thing along the opening, and keep clear of
  an overhang.
applies_when: The hollow is open from above, and the thing fits through.
refuted_by: The thing ends outside the hollow, or on its rim.
parameters:
  OVERHANG:
    value: 0.035
    range: [0.0, 0.06]
    meaning: Metres by which handles above a drawer are taken to reach over it.
    helps: [hit_obstacle, hit_rim]
  RIM_REACH:
    value: 0.025
    range: [0.0, 0.035]
    meaning: Metres by which the fingers reach below the rim.
    helps: [bounced_out, hit_rim, unsafe_force]
