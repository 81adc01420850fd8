rule: Bring a thing level with an opening in a side, push it in past its middle, and set it down. It goes
  in by its handle, upright or on its edge, or is pushed along the floor.
applies_when: The thing fits through the opening one way or another.
refuted_by: The thing catches on the opening, or falls out.
parameters:
  SLIDE_GAP:
    value: 0.015
    range: [0.005, 0.04]
    meaning: Metres between the load and the floor on the way in.
    helps: [hit_rim, hit_obstacle]
  SLIDE_DEPTH:
    value: 0.05
    range: [0.02, 0.1]
    meaning: Metres past the opening to which the load's middle goes.
    helps: [off_centre, hit_rim]
  TIP_LEAN:
    value: 0.65
    range: [0.2, 1.0]
    meaning: Radians by which the hand leans when it takes a thing that is to be tipped.
    helps: [gave_up, hit_rim]
  DOORSTEP:
    value: 0.025
    range: [0.01, 0.06]
    meaning: Metres before the opening at which a thing is set down to be pushed.
    helps: [no_path, hit_obstacle]
  FALL_TILT:
    value: 0.6
    range: [0.3, 1.0]
    meaning: Radians from upright at which a thing is let go to fall flat.
    helps: [missed_target]
