rule: Press the cup on the widest flat spot near the thing's middle, square to it, and lift only once
  the vacuum switch confirms a seal.
applies_when: The arm has a suction cup, and it is empty.
refuted_by: The switch is off after the lift.
parameters:
  PRESS:
    value: 0.003
    range: [0.001, 0.005]
    meaning: Metres by which the lip is pressed past the seen surface.
    helps: [missed, unsafe_force]
  CUP_STANDOFF:
    value: 0.04
    range: [0.02, 0.1]
    meaning: Metres from which the cup comes straight in.
    helps: [no_path, hit_obstacle]
  SEAL_TRIES:
    value: 3
    range: [1, 5]
    meaning: How many spots are tried in one attempt.
    helps: [missed, timed_out]
