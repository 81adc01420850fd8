rule: Open the jaws, come straight in on a hold, close, lift, and feel that the thing is still there.
applies_when: The hand is empty.
refuted_by: The jaws are shut after the lift.
parameters:
  DESCENT_SPEED:
    value: 0.4
    range: [0.1, 1.0]
    meaning: Share of full speed on the way in.
    helps: [missed, unsafe_force]
  LIFT_HEIGHT:
    value: 0.06
    range: [0.03, 0.2]
    meaning: Metres to lift straight up.
    helps: [no_path, slipped, hit_obstacle]
