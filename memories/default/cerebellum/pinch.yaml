rule: With either arm, come down on a grasp from above, feel the last of the way, close, rise, and check the hold.
applies_when: The hand is empty and there is room above the grasp.
refuted_by: The fingers strike the surface hard, or an empty hand is taken for a full one.
parameters:
  STANDOFF:
    value: 0.07
    range: [0.04, 0.15]
    meaning: Metres above a grasp from which the hand comes straight down.
    helps: [hit_neighbour, no_path]
  FEEL_FROM:
    value: 0.012
    range: [0.004, 0.03]
    meaning: Metres above a grasp from which the hand feels its way.
    helps: [unsafe_force]
