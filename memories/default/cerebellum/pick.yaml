rule: Open the jaws, come straight down on the chosen grasp, close, lift, and feel that the thing is still
  there.
applies_when: The hand is empty and the thing stands on the work surface.
refuted_by: The jaws are shut after the lift.
parameters:
  APPROACH_HEIGHT:
    value: 0.05
    range: [0.02, 0.14]
    meaning: Metres above the thing's top at which the descent starts.
    helps: [no_path, hit_neighbour]
  DESCENT_SPEED:
    value: 0.5
    range: [0.1, 1.0]
    meaning: Share of full speed on the way down.
    helps: [missed, unsafe_force]
  LIFT_HEIGHT:
    value: 0.1
    range: [0.04, 0.22]
    meaning: Metres to lift straight up.
    helps: [no_path, slipped]
