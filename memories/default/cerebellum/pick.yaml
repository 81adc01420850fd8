rule: Take a thing from above, leaning the hand if it or its goal is out of reach otherwise.
applies_when: The hand is empty and the thing stands upright.
refuted_by: The thing is held, but the arm cannot bring it to its goal.
parameters:
  REACH_LEAN:
    value: 0.5
    range: [0.2, 0.9]
    meaning: Radians by which the hand leans when it cannot point straight down.
    helps: [gave_up, unreachable]
  SWING_SHARE:
    value: 0.35
    range: [0.0, 0.8]
    meaning: Share of the way by which a tall thing's base swings under the jaws.
    helps: [off_centre]
